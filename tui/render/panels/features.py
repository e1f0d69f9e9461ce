"""The arms as points, by two of their features."""

import numpy as np
from rich.text import Text

from .. import chart
from ..axes import Axis
from ..lines import Caption
from ..view import View

MOST_NAMED_ARMS = 10

HELP = (
    "Each ● is an arm, placed by two of its features. Arms that point the same way from the origin measure the same "
    "thing, so pulling one tells about the other. It stands in for the regret plot until the first pull."
)


def caption(view: View) -> Caption:
    across, up = _features_shown(view)
    more = f"  of {view.run.problem.dimension}" if view.run.problem.dimension > 2 else ""
    note = f"across: feature {across + 1}" + (f"  up: feature {up + 1}{more}" if up != across else "")
    return Caption("The arms, by their features", Text(note, view.look.palette.muted))


def draw(view: View, width: int, height: int) -> list[Text]:
    palette, (across, up) = view.look.palette, _features_shown(view)
    x, y = view.frame.arms[:, across], view.frame.arms[:, up] * (up != across)
    axes = Axis.spanning(np.append(x, 0), margins=(0.08, 0.25)), Axis.spanning(np.append(y, 0), margins=(0.1, 0.1))
    if len(x) > MOST_NAMED_ARMS:
        return chart.draw(width, height, axes, [chart.Series(x, y, palette.text, False)], palette.muted)

    along = np.linspace(0, 1, width // 2)
    rays = [chart.Series(along * one[0], along * one[1], palette.faint, False) for one in zip(x, y, strict=True)]
    names: dict[tuple[float, float], list[str]] = {}
    for name, point in zip(view.names, zip(x.tolist(), y.tolist(), strict=True), strict=True):
        names.setdefault(point, []).append(name[:14])
    labels = [
        chart.Label(*point, here[0] + (f" +{len(here) - 1}" if here[1:] else ""), "bold", shift=2)
        for point, here in names.items()
    ]
    marks = chart.Series(x, y, palette.text, False, "●")
    return chart.draw(width, height, axes, rays, palette.muted, labels, on_top=[marks])


def _features_shown(view: View) -> tuple[int, int]:
    """The first two in which the arms differ, as far as there are any."""
    is_constant = np.ptp(view.frame.arms, axis=0) == 0
    chosen = np.sort(is_constant.argsort(kind="stable")[:2])
    return chosen.item(0), chosen.item(-1)
