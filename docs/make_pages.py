"""Writes the parts of the manual that the code knows best: the algorithms' pages, the keys and the limits."""

from collections.abc import Iterable
from pathlib import Path

from manual import DOCS, markdown, with_table

from banditscope.engine.algorithms import ALGORITHMS, GROUPS, WHERE_TO_START, algorithm_class
from banditscope.engine.algorithms.about import About
from banditscope.engine.common import limits
from banditscope.engine.common.schema import parameters_of
from banditscope.engine.common.value_syntax import value_text
from banditscope.tui.app.keys import EXPERIMENT_KEYS, KEYS, Key

NOTE = "<!-- Written by docs/make_pages.py. Edit the source, then run `make docs`. -->\n"


def key_table(keys: Iterable[Key]) -> str:
    return markdown(["key", "what it does"], [[f"`{key.shown}`", key.meaning] for key in keys])


def algorithm_page(kind: type) -> str:
    about = kind.about
    parameters = [
        [f"`{name}`", "unset" if one.default is None else f"`{value_text(one.default)}`", one.accepts, one.meaning]
        for name, one in parameters_of(kind).items()
    ]
    width = max(map(len, about.listing)) + 3
    sections = {
        "Idea": about.idea,
        "Unconfirmed": about.unconfirmed and f"{about.unconfirmed} So a run of it is no test of that paper.",
        "Listing": "Each line has the key of its step, which `--at` and lessons can name.\n\n```text\n"
        + "\n".join(key.ljust(width) + line for key, line in about.listing.items())
        + "\n```",
        "Parameters": markdown(["name", "default", "values", "meaning"], parameters).rstrip()
        if parameters
        else "None.",
        "Guarantee": about.guarantee,
        "Where it does badly": about.weakness,
        "Source": about.source,
        "Departures": "\n".join(f"- {departure}" for departure in about.departures),
    }
    return f"{NOTE}# {about.title} (`{about.name}`)\n" + "".join(
        f"\n## {key}\n\n{text}\n" for key, text in sections.items() if text
    )


def overview_row(about: About) -> list[str]:
    contexts = "finite contexts" if about.needs_known_sets else "contexts"
    return [
        f"[`{about.name}`]({about.name}.md){' *unconfirmed*' if about.unconfirmed else ''}",
        about.regret_bound,
        about.batch_bound,
        "yes" if about.needs_horizon else "no",
        f"fixed or {contexts}" if about.takes_contexts else "fixed",
        "rounds" if about.cost_follows_rounds else "batches",
    ]


def overview() -> str:
    rows = []
    for group, names in GROUPS.items():
        rows += [[f"**{group}**", *[""] * 5], *(overview_row(algorithm_class(name).about) for name in names)]
    headers = ["algorithm", "regret bound", "batches", "needs T", "arms", "cost follows"]
    return f"{WHERE_TO_START}\n\n{markdown(headers, rows)}"


def pages() -> dict[Path, str]:
    written = {DOCS / "algorithms" / f"{name}.md": algorithm_page(algorithm_class(name)) for name in ALGORITHMS}
    stated = [limit for limit in vars(limits).values() if isinstance(limit, limits.Limit)]
    tables = {
        "algorithms/README.md": overview(),
        "app.md": key_table(KEYS),
        "experiments.md": key_table([key for key in EXPERIMENT_KEYS if key not in KEYS]),
        "scenarios.md": markdown(["on", "limit"], [[limit.what, f"{limit.most:,}"] for limit in stated]),
        "browser.md": markdown(
            ["on", "limit"], [[limit.what, f"{limit.served:,}"] for limit in stated if limit.served]
        ),
    }
    return written | {DOCS / name: with_table(name, "make docs", table) for name, table in tables.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
