"""The plane of possible θ: which arm is best where, and the estimate with its ellipse."""

from rich.text import Text

from ....engine.common.arrays import Floats
from .. import chart
from ..axes import MOST_STRETCH
from ..geometry_data import Map, axis_names, map_of, plane_in, ray_in_view
from ..lines import Caption
from ..view import View

ROOMY_ROWS = 9

HELP = (
    "Each point is a possible θ, and each region is named after the arm that would be best there. + is the estimate "
    "θ̂, inside the ellipse of plausible values. The grey ellipse is that of the batch before. For E⁴'s test the "
    "ellipse is sized to clear the boundaries just when Z clears β. With more than two features, or raw units, the "
    "axes are the leader's mean, and how far its closest rival's is above that."
)


def caption(view: View) -> Caption:
    across, up = axis_names(view, plane_in(view))
    note = f"across: {across}  up: {up}" + ("  ◆ true θ" if view.truth and view.truth.theta is not None else "")
    return Caption(view.look.spell("Geometry: where θ may be"), Text(view.look.spell(note), view.look.palette.muted))


def draw(view: View, width: int, height: int) -> list[Text]:
    palette, picture = view.look.palette, map_of(view)
    x_axis, y_axis = (axis.widened(MOST_STRETCH) for axis in picture.axes)  # as the chart may do, for its ticks
    series = [
        chart.Series(*ray_in_view(ray, (x_axis, y_axis), 3 * width // 2), palette.text, False)
        for ray in picture.boundaries
    ]
    if picture.earlier_ellipse is not None:
        series.append(_dots(picture.earlier_ellipse[::3], palette.muted))
    if picture.ellipse is not None:
        series.append(_dots(picture.ellipse, palette.holds if picture.is_clear else palette.fails))
    labels = [
        chart.Label(
            point.item(0), point.item(1), words := f"{name[:10]} best", f"bold {palette.curve(0)}", -(len(words) // 2)
        )
        for name, point in picture.regions
    ]
    marks = ((picture.truth, "◆", palette.truth), (picture.estimate, "+", f"bold {palette.accent}"))
    on_top = [chart.Series(at[:1], at[1:], style, False, mark) for at, mark, style in marks if at is not None]
    is_roomy = height >= ROOMY_ROWS
    verdict = [_verdict(picture, view, width)] if is_roomy else []
    through_the_origin = [0.0] if is_roomy and plane_in(view).is_whole else []
    lines = chart.draw(
        width,
        height - len(verdict),
        picture.axes,
        series,
        palette.muted,
        labels,
        through_the_origin,
        through_the_origin,
        on_top,
    )
    return verdict + lines


def _dots(points: Floats, colour: str) -> chart.Series:
    return chart.Series(points[:, 0], points[:, 1], colour, joined=False)


def _verdict(picture: Map, view: View, width: int) -> Text:
    palette, leader = view.look.palette, view.frame.leader
    if picture.ellipse is None or leader is None:
        return Text(view.look.spell("Each θ makes one arm the best."), palette.muted)
    if picture.is_clear:
        line = Text(f"✓ {view.names[leader]} is best all over the ellipse", palette.holds)
    else:
        line = Text("✗ the ellipse crosses a boundary", palette.fails)
    notes = ["zoomed"] if picture.is_zoomed else []
    notes.append(view.look.spell("+ θ̂"))
    if picture.earlier_ellipse is not None:
        notes.append("grey: a batch ago")
    for note in notes:
        if line.cell_len + len(note) + 2 <= width:
            line.append(f"  {note}", palette.muted)
    return line
