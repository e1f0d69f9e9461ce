"""The kind of instance whose arms are the rows of a CSV file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from ..common import limits
from ..common.errors import BanditscopeError
from ..common.files import about_file
from ..common.formatting import counted, listed, number, printable
from ..common.schema import parameter
from ..optimize.conditioning import feature_scales
from ..problem.checks import checked_arms
from .instance_kinds import FixedKind, Made
from .spreadsheet.cells import read_rows
from .spreadsheet.fit import fit_outcome
from .spreadsheet.layout import Layout, find_layout, find_names
from .spreadsheet.numbers import Column, decimal_mark


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Table(FixedKind):
    """Arms from a CSV file, with θ given or fitted to an outcome column."""

    arms: str
    theta: list[float] | None = parameter(None, "One number a feature, the intercept's first. Unset: fitted.")
    noise: float | None = parameter(None, "The standard deviation of a reward.")  # pyright: ignore[reportIncompatibleVariableOverride]
    names: list[str] | str | int | None = parameter(None, "The column of names, or `none`; or the names themselves.")
    outcome: str | int | None = parameter(None, "The column to fit theta and the noise to.")
    features: list[str | int] | None = parameter(None, "The columns of features. Unset: all the others.")
    intercept: bool = parameter(False, "Whether to put a constant 1 before the features.")
    header: bool | None = parameter(None, "Whether the table's first row is a header.")
    decimal: Literal[".", ","] | None = parameter(None, "The decimal mark.")
    delimiter: str | None = parameter(None, "What parts the columns.")
    skip_rows: Annotated[int, Meta(ge=0)] = parameter(0, "Rows to pass over at the top.")

    def make(self, folder: Path) -> Made:
        with about_file(folder / self.arms):
            rows, delimiter = read_rows(folder / self.arms, self.delimiter, self.decimal, self.skip_rows)
            layout = find_layout(rows, delimiter, self.header, self.decimal)
            names, outcome, features = self._roles(layout)
            limits.check_shape(len(features[0].cells), len(features) + int(self.intercept))
            numeric = [*features, *filter(None, [outcome])]
            decimal = self.decimal or decimal_mark(numeric, delimiter)
            values = [column.numbers(decimal, self._advice(column, layout, names)) for column in numeric]
            constant = [np.ones(len(values[0]))] if self.intercept else []
            arms = checked_arms(np.column_stack(constant + values[: len(features)]))

            for column, scale in zip(features, feature_scales(arms)[len(constant) :], strict=True):
                if not scale and values[features.index(column)].any():
                    raise BanditscopeError(
                        f"{column.title} is too small to tell from rounding. Give it other units, "
                        "or leave it out with `features`."
                    )
            fit = fit_outcome(arms, values[-1]) if outcome else None
            if fit and fit.noise is None and self.noise is None:
                raise BanditscopeError(
                    f"{counted(len(arms), 'row')} fit the outcome exactly, so they cannot tell the noise. "
                    "Give it with `noise=1`, or choose fewer `features`."
                )
            theta = self.theta if self.theta is not None else fit.theta if fit else np.zeros(arms.shape[1])
            noise = self.noise if self.noise is not None else fit.noise if fit else 1.0
            labels = self.names if isinstance(self.names, list) else names and names.cells
            instance = self.instance(arms, theta, labels, noise)

        notes = self._read(layout, names, outcome, features)
        if decimal == ",":
            notes.append("decimal commas")
        if outcome and self.theta is None:
            terms = [number(entry) for entry in instance.theta[:8]]
            if instance.dimension > len(terms):
                terms.append("…")
            notes.append(f"θ = ({', '.join(terms)}) fitted to {outcome.title}, noise {number(instance.noise)}")
        report = printable(f"Read {Path(self.arms).name}: {', '.join(notes)}.")
        return Made(instance, report=report, has_theta=self.theta is not None or bool(outcome))

    def _roles(self, layout: Layout) -> tuple[Column | None, Column | None, list[Column]]:
        outcome = None if self.outcome is None else layout.column(self.outcome)
        chosen = [layout.column(name) for name in self.features or ()]
        if isinstance(self.names, str | int):
            names = None if self.names == "none" else layout.column(self.names)
        else:
            others = [column for column in layout.columns if column is not outcome and column not in chosen]
            names = find_names(others, layout.header_row is not None)
        features = chosen or [column for column in layout.columns if column not in (names, outcome)]
        if not features:
            raise BanditscopeError("It has no column of numbers to use as a feature. Is `delimiter` needed?")
        if outcome in features:
            raise BanditscopeError(f"The outcome, {outcome and outcome.title}, cannot be a feature too.")
        return names, outcome, features

    def _advice(self, column: Column, layout: Layout, names: Column | None) -> str:
        cures = ["Mend it"]
        if names is None and column is layout.columns[0]:
            cures.append(f"pass `names={column.place}` if these are names")
        cures.append("choose columns with `features`" if layout.header_row else "pass `header=true` if that row is one")
        return f"{', '.join(cures)}, or pass over rows at the top with `skip_rows`."

    def _read(self, layout: Layout, names: Column | None, outcome: Column | None, features: list[Column]) -> list[str]:
        unused = [column.place for column in layout.columns if column not in (names, outcome, *features)]
        notes = [
            counted(len(features[0].cells), "arm"),
            counted(len(features), "feature") + (" after an intercept" if self.intercept else ""),
            f"names from column {names.place}" if names else "no name column",
            f"header in row {layout.header_row}" if layout.header_row else "no header",
        ]
        for what, places in (
            ("title in row", layout.title_rows),
            ("unused column", sorted(unused + layout.blank_columns)),
        ):
            if places:
                notes.append(f"{what}{'s' if len(places) > 1 else ''} {listed(list(map(str, places)), most=6)}")
        return notes
