"""The first screen's words: what the game is, before any term is used."""

from rich.text import Text

from ....engine.common.formatting import counted
from ..lines import Caption, wrapped
from ..view import View

HELP = ""
TERMS = r"\b(arms?|features|[Rr]egret|batch(es)?)\b"


def caption(view: View) -> Caption:
    return Caption("How it works" if view.is_experiment else "The game")


def rows(view: View, width: int) -> int:
    return len(draw(view, width, 100))


def draw(view: View, width: int, height: int) -> list[Text]:
    """The paragraphs that fit, with space between them if that fits too."""
    look = view.look
    paragraphs, next_key = _of_an_experiment(view) if view.is_experiment else _of_a_simulation(view)
    blocks = [wrapped(_with_terms_marked(look.spell(words), look.palette.accent), width) for words in paragraphs]
    title = wrapped(Text(look.spell(view.heading.title), "bold"), width)
    onward = wrapped(Text(look.spell(next_key), look.palette.holds), width)
    for chosen, space in (([title, *blocks, onward], [Text()]), ([title, *blocks], []), (blocks, [])):
        lines = [line for block in chosen for line in space + block][len(space) :]
        if len(lines) <= height:
            break
    return lines


def _of_a_simulation(view: View) -> tuple[list[str], str]:
    problem = view.run.problem
    fresh = " Their features change from round to round." if problem.changing else ""
    paragraphs = [
        f"Each round you pull one of {counted(problem.n_arms, 'arm')}. It pays its features times a hidden vector θ, "
        f"plus noise.{fresh}",
        "Regret is what you lose by not always pulling the best one.",
        "A batch is many pulls whose rewards come only at its end. The aim is little regret, in few of them.",
    ]
    return paragraphs, f"Press → to watch {view.run.label} play."


def _of_an_experiment(view: View) -> tuple[list[str], str]:
    paragraphs = [
        "Each arm is one thing that you can try, and its features are its settings.",
        "A batch is many trials that are planned together. Run them in random order, and record their outcomes.",
        "Later batches spend their trials on the arms that may still be best.",
    ]
    return paragraphs, "Press s for a run sheet, and enter to record a batch." if view.has_letter_keys else ""


def _with_terms_marked(words: str, colour: str) -> Text:
    text = Text(words)
    text.highlight_regex(TERMS, f"bold {colour}")
    return text
