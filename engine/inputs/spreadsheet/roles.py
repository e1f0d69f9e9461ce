"""Each column gets one role: the one that an option gives it, or else the one that its values and header suggest."""

import re
from dataclasses import dataclass, field
from enum import Enum
from itertools import pairwise

from ...common.errors import BanditscopeError, shown
from .column import Column
from .header import NAME_HEADERS, ROW_NAME_HEADERS
from .layout import Layout
from .numbers import is_number
from .options import Doubt, TableOptions

FEW_LEVELS, MOST_LEVELS = 12, 60  # between them, a factor needs two rows a level
NEARLY_ALL = 0.8  # of its values differ, and a column names the rows
LEAST_ROWS_TO_COUNT = 5  # fewer, and 1, 2, 3 is no sign of a row number
LONGEST_LEVEL = 4  # words

IDENTIFIER = re.compile(
    r"(?i:(.*[\W_])?id|id[\W_].*|uuid|visitor|user|subject|participant|customer)|.*[a-z]I[dD]|id[A-Z].*"
)
COUNTER = re.compile(
    r"(?i)#|№|(run|row|std|standard|trial|obs|case|sample|index|order)?[\W_]*(order|no|nr|number|#)?\.?"
)
REMARKS = re.compile(r"(?i)(remark|note|comment|description|observation|bemerkung|notiz|kommentar|remarque)(s|en|e)?")
DATES = re.compile(r"(?i)date|datum|timestamp")  # a spreadsheet may hold them as numbers
MISTYPED = re.compile(r"[-+−]?[\d.,]*\d ?[^\W\d]\S*|[OolI][.,]\d+")
TRIALS = re.compile(r"(?i)(n_?)?(trials|visitors|visits|impressions|replicates)|sample[ _]size")


class Role(Enum):
    """The value is how a report calls the columns that have it."""

    NAME = "Names"
    NUMBER = "Numbers"
    FACTOR = "Factors"
    OUTCOME = "Outcome"
    TRIALS = "Trials"
    LEFT_OUT = "Left out"


@dataclass
class Roles:
    """The role of every column. The features keep the order in which they were given theirs."""

    of: dict[Column, Role] = field(default_factory=dict)
    reasons: dict[Column, str] = field(default_factory=dict)  # why a column is left out

    def all(self, *roles: Role) -> list[Column]:
        return [column for column, role in self.of.items() if role in roles]

    def only(self, role: Role) -> Column | None:
        return next(iter(self.all(role)), None)

    @property
    def features(self) -> list[Column]:
        return self.all(Role.NUMBER, Role.FACTOR)

    def leave_out(self, column: Column, why: str) -> None:
        self.of[column], self.reasons[column] = Role.LEFT_OUT, why


def find_roles(layout: Layout, options: TableOptions) -> Roles:
    given = _given_roles(layout, options)
    chosen = [layout.column(name) for name in options.features or ()]
    outcome = next((column for column, role in given.items() if role is Role.OUTCOME), None)

    roles = Roles()
    for column in dict.fromkeys([*chosen, *layout.columns]):
        if column in given:
            if column in chosen and given[column] not in (Role.NUMBER, Role.FACTOR):
                raise BanditscopeError(f"{column.title} cannot be a feature and in {given[column].value.lower()} too.")
            roles.of[column] = given[column]
        elif column in chosen:
            roles.of[column] = _kind_of_feature(column)
        elif outcome and options.trials_column is None and _counts_trials(column) and not roles.only(Role.TRIALS):
            roles.of[column] = Role.TRIALS
        elif chosen:
            roles.leave_out(column, "not chosen")
        elif why := _why_no_feature(column, layout, outcome, options.drop_missing):
            roles.leave_out(column, why)
        else:
            roles.of[column] = _kind_of_feature(column)

    undecided = [column for column in layout.columns if column not in given and column not in chosen]
    undecided = [column for column in undecided if roles.of[column] is not Role.TRIALS]
    if not isinstance(options.names, str | int) and (names := _names_among(undecided, roles, layout)):
        roles.of[names] = Role.NAME
    _ask_where_in_doubt(undecided, roles, layout)
    return roles


def _given_roles(layout: Layout, options: TableOptions) -> dict[Column, Role]:
    names = None if isinstance(options.names, list) or options.names == "none" else options.names
    asked_for = {
        Role.OUTCOME: [options.outcome],
        Role.NAME: [names],
        Role.TRIALS: [None if options.trials_column == "none" else options.trials_column],
        Role.LEFT_OUT: options.leave_out,
        Role.FACTOR: options.factors,
        Role.NUMBER: options.numbers,
    }
    given: dict[Column, Role] = {}
    for role, references in asked_for.items():
        for column in [layout.column(reference) for reference in references or () if reference is not None]:
            if given.setdefault(column, role) is not role:
                both = f"{given[column].value} and {role.value}".lower()
                raise BanditscopeError(f"{column.title} is given two roles: {both}.")
    return given


def _kind_of_feature(column: Column) -> Role:
    """A few words among numbers are typos, which reading the numbers will name."""
    return Role.NUMBER if column.share_of_numbers >= 0.5 or column.unit or column.code else Role.FACTOR


def _counts_trials(column: Column) -> bool:
    return bool(TRIALS.fullmatch(column.header)) and column.share_of_numbers == 1


def _why_no_feature(column: Column, layout: Layout, outcome: Column | None, drops_rows: bool) -> str:
    if _identifies(column, layout):
        return "an identifier"
    if outcome and _repeats(column, outcome):
        return "the outcome again"
    if column.holds_dates or DATES.fullmatch(column.header):
        return "dates or times"
    if drops_rows and 2 * column.missing.sum() > layout.rows:
        return "mostly missing"
    if _kind_of_feature(column) is Role.NUMBER and not REMARKS.fullmatch(column.header):
        return ""
    if not column.uses:
        return "empty"
    if _is_free_text(column):
        return "free text"
    if column.share_of_numbers == 1:
        return ""  # a German Note is a mark
    if len(column.uses) > min(MOST_LEVELS, max(FEW_LEVELS, layout.rows // 2)) or _nearly_all_differ(column):
        return "too many different values for a factor"
    return "the same in every row" if len(column.uses) == 1 and column.uses.total() == layout.rows else ""


def is_bookkeeping(column: Column, layout: Layout) -> bool:
    """Whether it plainly holds no measurement."""
    return _kind_of_feature(column) is Role.FACTOR or bool(_why_no_feature(column, layout, None, drops_rows=False))


def _identifies(column: Column, layout: Layout) -> bool:
    """Whether its header says that it labels the rows, and its values agree. An `index` may be a refractive one."""
    header = column.header
    if header.lower() in ROW_NAME_HEADERS:
        return layout.has_header and column is layout.columns[0]
    if IDENTIFIER.fullmatch(header):
        return header.lower() == "id" or column.holds_whole_numbers or (column.share_of_numbers < 1 and not column.code)
    if not COUNTER.fullmatch(header) or not column.holds_whole_numbers:
        return False
    values = column.numbers(".").tolist()
    is_a_shuffled_count = len(set(values)) == len(values) == max(values) - min(values) + 1
    return is_a_shuffled_count or all(earlier < later for earlier, later in pairwise(values))


def _repeats(column: Column, outcome: Column) -> bool:
    """As `alive` does `survived`. A model that held it would fit perfectly, and say nothing."""
    if len(column.cells) < 30 or _kind_of_feature(outcome) is not Role.NUMBER:
        return False
    as_digits = (
        [str(one.code.get(cell)) for cell in one.cells] if one.code else list(one.cells) for one in (column, outcome)
    )
    return next(as_digits) == next(as_digits)


def _is_free_text(column: Column) -> bool:
    if column.share_of_numbers == 1:
        return False
    longest = max((len(cell.split()) for cell in column.uses), default=0)
    is_a_mark = len(column.uses) == 1 and len(next(iter(column.uses))) == 1  # an x, whose blanks may mean no
    is_mostly_blank = 2 * column.uses.total() <= len(column.cells) and not is_a_mark
    has_gaps = column.uses.total() < len(column.cells)
    is_prose = has_gaps and (longest > LONGEST_LEVEL or _nearly_all_differ(column)) and not is_a_mark
    return bool(REMARKS.fullmatch(column.header)) or is_mostly_blank or is_prose


def _nearly_all_differ(column: Column) -> bool:
    return column.number_of_levels > NEARLY_ALL * column.uses.total()


def _names_among(candidates: list[Column], roles: Roles, layout: Layout) -> Column | None:
    def tells_arms_apart(column: Column) -> bool:
        """Rows that share its value share all their features, as with one row a visitor."""
        others = [other.cells for other in roles.features if other is not column]
        own = [column.levels.get(cell, cell) for cell in column.cells]
        return bool(others) and len(set(zip(own, *others, strict=True))) == len(set(own))

    def is_text(column: Column) -> bool:
        return _kind_of_feature(column) is Role.FACTOR and 2 * sum(map(bool, column.cells)) > layout.rows

    for column in candidates:
        is_a_factor = 2 * len(set(column.cells)) <= layout.rows and roles.features != [column]
        if column.header.lower() in NAME_HEADERS and (not is_a_factor or tells_arms_apart(column)):
            return column
    identifiers = [column for column in candidates if _identifies(column, layout)]
    texts = [c for c in candidates if is_text(c) and not REMARKS.fullmatch(c.header) and not c.holds_dates]
    for column in texts:
        if _nearly_all_differ(column) and not IDENTIFIER.fullmatch(column.header):
            return column
    for column in texts:
        if column not in identifiers and tells_arms_apart(column):
            return column
    # In data with several rows for each setting, a row's number would make every row an arm.
    settings = zip(*(column.cells for column in roles.features), strict=True)
    has_replicates = roles.only(Role.OUTCOME) and len(set(settings)) <= NEARLY_ALL * layout.rows
    for column in [*identifiers, *(column for column in candidates[:1] if column.holds_dates)]:
        if not has_replicates if _nearly_all_differ(column) else tells_arms_apart(column):
            return column
    return None


def _ask_where_in_doubt(undecided: list[Column], roles: Roles, layout: Layout) -> None:
    for column in undecided:
        role, name = roles.of[column], column.reference
        is_first_of_several = role is Role.NUMBER and column is layout.columns[0] and len(roles.features) > 1
        if is_first_of_several and _counts_the_rows(column):
            raise Doubt(
                f"{column.title} counts the rows, so it may be no feature. Say what it is, with `names={name}`, "
                f"`leave_out={name}` or `numbers={name}`.",
                {"numbers": [column.place]},
            )
        if is_first_of_several and column.unit and not layout.has_header and _nearly_all_differ(column):
            raise BanditscopeError(
                f"{column.title} may hold names or numbers. Pass `names={name}` or `numbers={name}`."
            )
        if (
            role in (Role.NAME, Role.LEFT_OUT)
            and _looks_mistyped(column, layout)
            and roles.reasons.get(column) != "not chosen"
        ):
            cell = next(cell for cell in column.uses if not is_number(cell))
            raise BanditscopeError(
                f"{column.where(column.cells.index(cell))}: {shown(cell)} is not a plain number. Mend it, or say what "
                f"the column is, with `names={name}`, `factors={name}` or `leave_out={name}`."
            )


def _counts_the_rows(column: Column) -> bool:
    if len(column.cells) < LEAST_ROWS_TO_COUNT or column.cells[0] not in ("0", "1"):
        return False
    return all(cell == str(count) for count, cell in enumerate(column.cells, start=int(column.cells[0])))


def _looks_mistyped(column: Column, layout: Layout) -> bool:
    """Text that all starts like numbers, such as 5 mg above 1 g, under a header that does not explain it."""
    if column.header.lower() in NAME_HEADERS or _identifies(column, layout) or REMARKS.fullmatch(column.header):
        return False
    is_text = _kind_of_feature(column) is Role.FACTOR and not column.holds_dates
    return is_text and bool(column.uses) and all(map(MISTYPED.fullmatch, column.uses))
