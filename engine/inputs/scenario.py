"""A scenario: an instance, a horizon, a seed and some algorithms, checked and frozen."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ..common import limits
from ..common.errors import BanditscopeError, shown, unknown
from ..common.files import BUNDLED, about_file, read_bundled, read_toml, toml_text, users_path
from ..common.formatting import number, printable
from ..common.schema import Count, build, whole_number
from ..problem.instance import Instance
from ..runs.play import Simulation, check_suits
from .algorithm_choice import Choice, settings_text
from .instance_kinds import KINDS, Kind, Made
from .spreadsheet.options import TABLE_SUFFIXES
from .table_kind import Table

FORMAT = 2
EXPERIMENT_KIND = "experiment"  # the `kind` at the top of such a file, which is no scenario
E4_DEMO = "optimism-noisy"  # what the app opens on
AP_UCB_DEMO = "chu"
CSV_HORIZON = 10_000
UNSET = "default"  # as the value of a parameter or a field, takes back what the scenario gave it


@dataclass(frozen=True, kw_only=True)
class _File:
    horizon: Count
    seed: int = 0
    instance: dict[str, Any]
    algorithms: list[dict[str, Any]] = field(default_factory=list)
    title: str = ""
    format: int = 1


@dataclass(frozen=True, eq=False)
class Scenario:
    """What to run: a source of instances, a horizon, a seed and a list of algorithms. `changed` gives a variant."""

    origin: str  # a bundled name or a path, as it was typed
    title: str
    horizon: int
    seed: int
    fields: Mapping[str, Any]  # the [instance] table
    folder: Path
    made: Made
    algorithms: tuple[Choice, ...]
    loaded: Scenario | None = None  # as it was before any change

    @classmethod
    def of(cls, instance: Instance, horizon: Any) -> Scenario:
        return cls("", "", _checked_horizon(horizon), 0, {}, Path(), Made(instance), _default_algorithms(instance))

    @cached_property
    def instance(self) -> Instance:
        return self.made.source.at(self.seed)

    @property
    def name(self) -> str:
        return printable(self.origin) or "instance"

    @property
    def shared_c_star(self) -> float | None:
        """c*, if every seed has the same one."""
        return None if self.made.is_redrawn else self.instance.c_star

    @property
    def kind(self) -> type[Kind]:
        return _kind_of(self.fields)

    @property
    def is_changed(self) -> bool:
        """Whether anything but the seed differs from its file."""
        loaded = self.loaded or self
        return (self.fields, self.horizon, self.algorithms) != (loaded.fields, loaded.horizon, loaded.algorithms)

    @property
    def files(self) -> list[Path]:
        """The user's files that it reads."""
        files = [Path(choice.name) for choice in self.algorithms if choice.is_file]
        files += [helper for file in files for helper in file.parent.glob("*.py")]
        if isinstance(self.fields.get("arms"), str):
            files.append(users_path(self.fields["arms"], self.folder))
        return [*files, users_path(self.origin)]

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """One for each algorithm. Namesakes are told apart by the parameters in which they differ."""
        labels = []
        for choice in self.algorithms:
            namesakes = [other.parameters for other in self.algorithms if other.title == choice.title]
            own = {k: v for k, v in choice.unusual_parameters.items() if any(other.get(k) != v for other in namesakes)}
            labels.append(f"{choice.title} {printable(settings_text(own))}".strip())
        uses = Counter(labels)
        return tuple(label if uses[label] == 1 else f"{label} ({slot + 1})" for slot, label in enumerate(labels))

    def algorithms_led_by(self, slot: int) -> tuple[Choice, ...]:
        """With this one first, which is where the app opens."""
        return (self.algorithms[slot], *self.algorithms[:slot], *self.algorithms[slot + 1 :])

    def __repr__(self) -> str:
        return f"<Scenario {'  '.join([self.title, *self.facts]).strip()}: {', '.join(self.labels)}>"

    @property
    def facts(self) -> list[str]:
        """Its sizes and settings, a word or two each. The seed comes last."""
        instance = self.instance
        noise = "" if instance.noise == 1 or instance.reward_kind == "bernoulli" else f"σ={number(instance.noise)}"
        sizes = (f"d={instance.dimension}", f"K={instance.n_arms:,}", self.made.details, noise)
        return [*filter(None, sizes), f"T={number(self.horizon)}", f"seed {self.seed}"]

    def play(self, slot: int) -> Simulation:
        return Simulation(*self.algorithms[slot].build(), self.instance, self.horizon, self.seed)

    def check(self, run_files: bool = True) -> Scenario:
        """Refuse now what would be refused once a run started."""
        if not self.made.has_theta:
            example = ",".join("1" + "0" * min(self.instance.dimension - 1, 9))
            raise BanditscopeError(
                f"{' '.join(self.made.report.splitlines())} A run also needs theta: give it, as in `theta={example}`, "
                "or fit it with `outcome=COLUMN`."
            )
        self.instance.check_resolution()
        for choice in self.algorithms:
            if run_files or not choice.is_file:
                check_suits(choice.build()[1], self.instance, self.horizon)
        return self

    def listed(self, name: str) -> Choice:
        """The algorithm of this name with the parameters that the scenario's file gives it."""
        return next((choice for choice in (self.loaded or self).algorithms if choice.name == name), Choice(name))

    def choice(self, text: str) -> Choice:
        """From NAME[:key=value,...], on top of what the scenario gives that algorithm."""
        typed = Choice.parse(text)
        listed = self.listed(typed.name)
        label = "" if typed.label == UNSET else typed.label or listed.label
        return Choice(typed.name, overlaid(listed.parameters, typed.parameters), label)

    def changed(
        self,
        *,
        horizon: Any = None,
        seed: Any = None,
        fields: Mapping[str, Any] | None = None,
        algorithms: Sequence[Choice | str] = (),
    ) -> Scenario:
        horizon = self.horizon if horizon is None else _checked_horizon(horizon)
        seed = self.seed if seed is None else _checked_seed(seed)
        new = replace(self, horizon=horizon, seed=seed, loaded=self.loaded or self)
        if fields:
            table = overlaid(self.fields, fields)
            new = replace(new, fields=table, made=_make(table, self.folder))
        if algorithms:
            limits.ALGORITHMS.check(len(algorithms))
            new = replace(new, algorithms=tuple(self.choice(a) if isinstance(a, str) else a for a in algorithms))
        return new


def _checked_horizon(horizon: Any) -> int:
    return whole_number("horizon", horizon, limits.HORIZON)


def _checked_seed(seed: Any) -> int:
    return whole_number("seed", seed, limits.SEED, least=0)


def overlaid(table: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`move.near` reaches into the table `move`, and the value `default` removes a key."""
    merged = dict(table)
    for key, value in changes.items():
        outer, dot, inner = key.partition(".")
        if dot:
            below = dict(merged[outer]) if isinstance(merged.get(outer), dict) else {}
            merged[outer] = {name: kept for name, kept in (below | {inner: value}).items() if not _unsets(kept)}
        elif _unsets(value):
            merged.pop(key, None)
        else:
            merged[key] = value
    return merged


def _unsets(value: Any) -> bool:
    return isinstance(value, str) and value == UNSET


def bundled_names() -> list[str]:
    def by_size(name: str) -> tuple[str, int, str]:
        return name.partition("-")[0], len(name.partition("-eps")[0]), name

    return sorted((path.stem for path in BUNDLED.glob("*.toml")), key=by_size)


def load_scenario(origin: str | Path, fields: Mapping[str, Any] | None = None) -> Scenario:
    """A bundled name, a .toml file or a table of arms. `fields` are laid over its instance before that is built."""
    origin = str(origin)
    path = users_path(origin) if Path(origin).suffix and origin not in bundled_names() else Path(origin)
    if origin in bundled_names():
        document, path = read_bundled(origin), BUNDLED / f"{origin}.toml"
    elif path.suffix.lower() == ".toml":
        document = read_toml(path)
    elif path.suffix.lower() in TABLE_SUFFIXES:
        table = {"format": FORMAT, "horizon": CSV_HORIZON, "instance": {"arms": str(path)}}
        return _from_document(table, origin, Path(path.name), fields or {})
    elif path.suffix == ".py":
        raise BanditscopeError(f"{origin} is an algorithm, not a scenario. Name it with `algorithm={origin}`.")
    elif path.suffix[1:].isalpha():
        raise BanditscopeError(
            f"{origin}: A scenario is a bundled name, a .toml file, or a table such as .csv or .xlsx."
        )
    else:
        raise unknown("scenario", origin, bundled_names())
    with about_file(origin):
        return _from_document(document, origin, path, fields or {})


def is_experiment(origin: str) -> bool:
    """Without parsing the file, which takes seconds if it is large."""
    if not origin.lower().endswith(".toml"):
        return False
    path = users_path(origin)
    if not path.is_file() or path.stat().st_size > limits.EXPERIMENT_BYTES.most:
        return False
    text = toml_text(path, limits.EXPERIMENT_BYTES)
    return bool(re.search(rf"""^[ \t]*kind *= *["']{EXPERIMENT_KIND}["']""", text, re.MULTILINE))


def scenario_beside(name: str, folder: Path) -> Scenario:
    """As another file names it: bundled, or by a path from that file's folder."""
    return load_scenario(name if name in bundled_names() or "." not in name else folder / name)


def check_format(document: dict[str, Any], latest: int) -> dict[str, Any]:
    """Before any other check, since a later format may have keys that this version does not know."""
    if document.get("format", 1) not in range(1, latest + 1):
        known = "1" if latest == 1 else f"1 to {latest}"
        raise BanditscopeError(f"This file has format {shown(document['format'])}; this version reads {known}.")
    return document


def _from_document(document: dict[str, Any], origin: str, path: Path, fields: Mapping[str, Any]) -> Scenario:
    if document.get("kind") == EXPERIMENT_KIND:
        raise BanditscopeError("This is a real experiment, so there is no truth to simulate. Ask for its status.")
    file = build(_File, check_format(document, FORMAT), "key")
    horizon, seed = _checked_horizon(file.horizon), _checked_seed(file.seed)
    limits.ALGORITHMS.check(len(file.algorithms))
    stored = file.instance
    if file.format == 1 and _kind_of(stored) is Table:
        from .migration import upgraded_instance

        stored = upgraded_instance(stored, path.parent)
    table = overlaid(stored, fields)
    made = _make(table, path.parent)
    algorithms = tuple(map(_listed_choice, file.algorithms)) or _default_algorithms(made.source.at(seed))
    title = printable(file.title or path.stem)
    scenario = Scenario(origin, title, horizon, seed, table, path.parent, made, algorithms)
    return replace(scenario, loaded=replace(scenario, fields=stored))


def _kind_of(table: Mapping[str, Any]) -> type[Kind]:
    name = table.get("kind", "finite-contexts" if "sets" in table else "fixed")
    if not isinstance(name, str) or name not in KINDS:
        raise unknown("kind of instance", name, KINDS)
    return Table if name == "fixed" and isinstance(table.get("arms"), str) else KINDS[name]


def _make(table: Mapping[str, Any], folder: Path) -> Made:
    values = {key: value for key, value in table.items() if key != "kind"}
    made = build(_kind_of(table), values, "instance field").made_in_its_world(folder)
    made.source.at(0)  # a source that waits for its seed must fail now if it is going to
    return made


def _listed_choice(table: dict[str, Any]) -> Choice:
    parameters = dict(table)
    name, label = parameters.pop("name", None), parameters.pop("label", "")
    if not isinstance(name, str) or not isinstance(label, str):
        raise BanditscopeError('Each [[algorithms]] needs a name, such as name = "e4". A label must be text too.')
    choice = Choice(name, parameters, printable(label))
    if choice.is_file:
        raise BanditscopeError(f"A scenario never names code to run. To run this file, pass `algorithm={name}`.")
    choice.build()
    return choice


def _default_algorithms(instance: Instance) -> tuple[Choice, ...]:
    return tuple(map(Choice, ("ap-ucb", "rs-oful") if instance.changing else ("e4", "phased-elimination", "rs-oful")))
