import pytest
from helpers import DEMO

from banditscope.engine import load_scenario, run
from banditscope.engine.teaching.lessons.lesson import course, lesson_files, load_lesson
from banditscope.engine.teaching.lessons.pages import pages

OWN = """
title = "Mine [/b]"
[[steps]]
scenario = "optimism-d2-eps0.2"
algorithms = ["e4"]
say = "There are {K} arms."
ask = "Will it stop?"
answer = "Z.holds"
[[steps]]
at = "test"
say = "Z is {Z}."
claims = ["Z > Z.threshold"]
"""


NEW = """
format = 2
title = "Mine"
point = "Noise is dear."
[[steps]]
panel = "text"
say = '''
One [b]paragraph
in two lines.

    a   formula
      as typed
'''
[[steps]]
scenario = "optimism-d2-eps0.2"
algorithms = ["e4"]
light = "true_gap.near"
say = "Guess."
ask = "Which?"
choices = [{ text = "dearer", right = "c_star > 8" }, { text = "cheaper", reply = "Not with {K} arms." }]
[[steps]]
set = { noise = 2 }
panel = "sweep"
runs = 3
vary = { horizon = [1e4, 1e6] }
say = "It loses {E⁴/mean@2}."
"""


def test_a_lesson_can_set_formulas_light_a_number_offer_choices_and_sweep(cli, folder):
    (folder / "own.toml").write_text(NEW, "utf-8")
    text, question, swept, closing = pages(load_lesson("own.toml"))
    assert text.paragraphs == (("One [b]paragraph in two lines.", False), ("a   formula\n  as typed", True))
    assert (question.lit_number, question.question.answer) == ("true_gap.2", "dearer")
    assert question.question.replies == ("", "Not with 3 arms.")
    regrets = [
        run(load_scenario(DEMO).changed(fields={"noise": 2}), "e4", horizon=1e6, seed=s).regret[-1] for s in (1, 2, 3)
    ]
    assert swept.paragraphs[0].text == f"It loses {round(sum(regrets) / 3):,}."
    assert (closing.heading, closing.paragraphs[0].text) == ("The main point", "Noise is dear.")
    assert [page.place for page in pages(load_lesson("own.toml"), first=2)] == [2, 3, 1, 0]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("format = 2", "", ["point", "format = 2"]),
        ("format = 2", "format = 3", ["format 3", "1 to 2"]),
        ("c_star > 8", "c_star < 8", ["step 2", "one choice must be right"]),
        ("reply =", "replay =", ["step 2", "'reply'"]),
        ("true_gap.near", "true_gap.naer", ["step 2", "true_gap.near"]),
        ("mean@2", "mean@3", ["step 3", "2 points"]),
        ("vary = { horizon = [1e4, 1e6] }", "", ["step 3", "vary"]),
        ("horizon = [", "horizn = [", ["step 3", "'horizon'"]),
        ('light = "true_gap.near"', 'columns = ["featurs"]', ["step 2", "'features'"]),
    ],
)
def test_a_fault_in_the_new_keys_is_one_message(cli, folder, old, new, words):
    (folder / "own.toml").write_text(NEW.replace(old, new), "utf-8")
    cli("lesson", "own.toml", "--replay").refused("own.toml", *words)


def test_a_lesson_of_format_1_keeps_its_seed_and_its_one_paragraph(folder):
    (folder / "old.toml").write_text('title = "Old"\n[[steps]]\nscenario = "chu"\nsay = """One.\n\n    Two."""')
    lesson = load_lesson("old.toml")
    assert (lesson.scenarios[0].seed, load_scenario("chu").seed, lesson.steps[0].say) == (1, 3, "One. Two.")


def test_the_lesson_that_new_writes_holds(cli, folder):
    assert "banditscope lesson mine.toml" in cli("new", "mine.toml", "--lesson").out
    assert ", 0 false" in cli("lesson", "mine.toml", "--replay").out
    cli("lesson", "mine.toml", "--page", "9").refused("no page 9", "4 pages")


def test_the_course_asks_for_reasons_and_answers_each_wrong_choice():
    questions = [step.options for name in lesson_files() for step in load_lesson(name).steps if step.ask]
    assert (len(course()) >= 10, len({one.lecture for one in course().values() if "Lecture" in one.lecture})) == (
        True,
        2,
    )
    assert all(len({option.reply for option in options} - {""}) == len(options) > 2 for options in questions)
    rights = [next(place for place, option in enumerate(options) if option.right) for options in questions]
    assert max(map(rights.count, range(3))) < len(rights) / 2  # or always guessing one digit would pass


@pytest.mark.parametrize("name", lesson_files())
def test_every_claim_of_a_bundled_lesson_holds(cli, name):
    printed = cli("lesson", name, "--replay")
    assert (printed.status, printed.err) == (0, "")
    assert "Answer:" in printed.out
    assert "✓" in printed.out
    assert "{" not in printed.out


def test_a_false_claim_fails_and_answers_come_from_the_run(cli, folder):
    (folder / "own.toml").write_text(OWN)
    printed = cli("lesson", "own.toml", "--replay")
    assert (printed.status, "Answer: yes" in printed.out) == (0, True)
    (folder / "own.toml").write_text(OWN.replace('"e4"', '"e4:preset=listing"'))
    printed = cli("lesson", "own.toml", "--replay")
    assert (printed.status, "Answer: no" in printed.out, "FALSE: Z > Z.threshold" in printed.out) == (1, True, True)
    assert "this claim is false: Z > Z.threshold" in cli("export", "--lesson", "own.toml", "-o", "own.html").err


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("{Z}", "{regrett}", ["step 2", "'regret'"]),
        ('"test"', '"tset"', ["step 2", "'test'"]),
        ("claims", "clams", ["step 2", "'claims'"]),
        ("Z > Z.threshold", "Z", ["step 2", "neither true nor false"]),
        ("Z > Z.threshold", "__import__('os')", ["Unknown fact"]),
        ('"e4"', '"mine.py"', ["step 1", "never names code"]),
        ('answer = "Z.holds"', "", ["step 1", "answer"]),
    ],
)
def test_a_faulty_lesson_is_refused_by_file_and_step(cli, folder, old, new, words):
    (folder / "own.toml").write_text(OWN.replace(old, new))
    cli("lesson", "own.toml", "--replay").refused("own.toml", *words)


def test_an_algorithms_name_does_for_its_label(cli, folder):
    (folder / "own.toml").write_text(OWN.replace("Z > Z.threshold", "e4/regret == E⁴/regret"), "utf-8")
    printed = cli("lesson", "own.toml", "--replay")
    assert (printed.status, "✓ e4/regret == E⁴/regret" in printed.out) == (0, True)
