"""The kind of instance whose arms come from a spreadsheet."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..common.errors import BanditscopeError
from ..common.files import about_file, users_path
from ..common.formatting import counted, listed, number
from ..common.schema import parameter
from ..optimize.conditioning import span_basis
from .instance_kinds import FixedKind, Made
from .spreadsheet.fit import Fit, fit_outcome
from .spreadsheet.options import TableOptions

if TYPE_CHECKING:
    from .spreadsheet.table import ArmTable


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Table(FixedKind, TableOptions):
    """Arms from a table, with θ given or fitted to an outcome column."""

    arms: str
    theta: list[float] | None = parameter(None, "One number for each of the model's columns. Unset: fitted.")
    noise: float | None = parameter(None, "The standard deviation of a reward.")  # pyright: ignore[reportIncompatibleVariableOverride]

    def make(self, folder: Path) -> Made:
        # Loaded only now, so that other scenarios do not wait for the reader.
        from .spreadsheet.report import MOST_NAMED
        from .spreadsheet.table import read_table

        path = users_path(self.arms, folder)
        with about_file(path):
            table = read_table(path, self)
            width = len(table.feature_names)
            if not width:
                raise BanditscopeError("It has names, but no column to use as a feature. Is `delimiter` needed?")
            if self.theta is not None and len(self.theta) != width:
                raise BanditscopeError(
                    f"theta has {counted(len(self.theta), 'number')}, but the arms have {counted(width, 'feature')}: "
                    f"{listed(table.feature_names, MOST_NAMED)}."
                )
            fit = self._fit(table)
            theta = self.theta if self.theta is not None else fit.theta if fit else np.zeros(width)
            noise = self.noise if self.noise is not None else fit.noise if fit else 1.0
            instance = self.instance(table.features, theta, table.names, noise)

        report = table.report
        if fit and self.theta is None:
            terms = [number(entry) for entry in instance.theta[:MOST_NAMED]] + (["…"] if width > MOST_NAMED else [])
            report += f"\nFitted: θ = ({', '.join(terms)}), noise {number(instance.noise)}."
        has_theta = self.theta is not None or fit is not None
        settings = None if self.move else table.settings
        return Made(instance, report=report, has_theta=has_theta, feature_names=table.feature_names, settings=settings)

    def _fit(self, table: ArmTable) -> Fit | None:
        if table.observations is None:
            return None
        fit, rows = fit_outcome(table.observations), counted(len(table.observations.means), "row")
        if self.theta is None and fit.rank < (rank := span_basis(table.features).shape[1]):
            raise BanditscopeError(
                f"The {rows} with an outcome measure {fit.rank} of the model's {rank} directions, so some arms "
                "cannot be rated. Measure more of them, or choose fewer `features`."
            )
        if fit.noise is None and self.noise is None:
            raise BanditscopeError(
                f"{rows} fit the outcome exactly, so they cannot tell the noise. "
                "Give it with `noise=1`, or choose fewer `features`."
            )
        return fit
