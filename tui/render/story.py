"""A whole run as text to scroll through: each step's sentence, and the arms after each batch."""

import textwrap
from itertools import groupby

from rich.text import Text

from ...engine.common.formatting import counted, number, printable
from ...engine.runs.run import Run
from .arm_table import arm_table, visible_arms
from .gauges import headline, meter, scalar_line
from .look import Look

MOST_TABLES = 12
MOST_ROWS = 12
GUTTER = 14


def story(run: Run, width: int, look: Look) -> list[Text]:
    names = run.problem.names
    indent, room = Text(" " * GUTTER), max(width - GUTTER, 30)
    lines = [Text(line) for line in textwrap.wrap(look.spell(run.frames[0].say), width)]
    stages = [list(frames) for _, frames in groupby(run.frames[1:], lambda frame: frame.stage)]
    for stage in stages:
        last = stage[-1]
        batch = max(last.batch, run.frames[stage[0].index - 1].batch + 1)  # it may be only planned so far
        title = f"Batch {batch:,}" if last.phase.is_batch else "No batch"
        totals = f"t = {number(last.t)}" + (f", ◆ regret {number(last.truth.regret)}" if last.truth else "")
        lines += [Text(), Text.assemble((f"{title}  {last.phase.label}".strip(), "bold"), "   ", (totals, "dim"))]
        for frame in stage:
            for row, line in enumerate(textwrap.wrap(look.spell(frame.say), room)):
                key = "" if row else printable(frame.key)[: GUTTER - 3]
                lines.append(Text.assemble((f"  {key}".ljust(GUTTER), "dim"), line))
            for gauge in frame.gauges:
                if gauge.key in frame.fresh and not gauge.pending:
                    lines.append(indent + meter(gauge, look, 32) + "   " + headline(gauge, look))
        if len(stages) <= MOST_TABLES or stage is stages[-1]:
            arms = visible_arms(last, MOST_ROWS)
            lines += [Text(), *(Text("  ") + line for line in arm_table(last, names, arms, width - 2, look))]
            if len(arms) < len(names):
                lines.append(Text(f"      and {counted(len(names) - len(arms), 'arm')} more", "dim"))
            lines += [Text("      ") + scalar_line(scalar, look) for scalar in last.scalars]
    return lines
