import pytest
from helpers import driving

from banditscope.engine.teaching.lessons.lesson import load_lesson
from banditscope.tui.render.panels.board import PANELS


def words(app):
    return " ".join(app.text.replace("│", " ").split())


async def test_the_first_lesson_is_one_key_away_replies_to_each_choice_and_ends_with_a_score():
    async with driving("optimism-noisy", size=(80, 24)) as app:
        assert "enter lesson" in app.text
        await app.press("enter")
        tutor = app.app.first.tutor
        await app.until(lambda: len(tutor.pages) == len(tutor.lesson.steps))
        assert ("Learning while you choose" in app.text, "Arms" in app.text) == (True, False)
        await app.press("pagedown")
        assert ("[2] 0.8" in app.text, "true gap" in app.text) == (True, False)
        await app.press("1")
        assert "✗ That is its second feature, which is multiplied by θ₂ = 0. The answer: 0.8." in words(app)
        await app.press("2", "right", "1")
        assert "✓ You had it: 120." in app.text
        await app.press("right", "right")
        assert "The answer: No reward is seen until then." in words(app)
        assert (app.view.frame.t, "Regret ━" in app.text) == (10_000, True)
        await app.press("n")
        assert "lesson is paused" in app.text
        await app.press("enter")
        assert ("(4 of 6)" in app.text, app.view.run.seed) == (True, 1)
        await app.press("right", "right", "3", "right")
        assert "2 of 4 questions right at the first try, and 1 skipped" in words(app)
        assert "The main point" in app.text
        await app.press("right")
        assert tutor.lesson.name == "design"
        await app.press("L", "down", "down", "enter")
        assert tutor.lesson.name == "lower-bound"


@pytest.mark.parametrize("name", ["design", "e4", "independence"])
async def test_a_lesson_drives_the_app_and_fits_a_small_screen(name):
    lesson = load_lesson(name)
    async with driving(size=(80, 24), lesson=lesson) as app:
        tutor = app.app.first.tutor
        await app.until(lambda: len(tutor.pages) == len(lesson.steps))
        for place, step in enumerate(lesson.steps):
            assert all(" ".join(one.text.split()) in words(app) for one in tutor.pages[place].paragraphs)
            if not step.fills_the_screen:
                assert app.view.index == app.view.run.find(step.at)
                assert f"┏━ {PANELS[step.panel].caption(app.view).title}" in app.text
            await app.press(*["right"] * (2 if step.ask else 1))
        assert tutor.lesson.name != name


async def test_a_lesson_opens_at_any_page_with_its_number_lit():
    async with driving(lesson=load_lesson("e4"), page=2) as app:
        await app.until(lambda: "Why pull it?" in app.text)
        accent = app.view.look.palette.accent
        strips = app.app.screen._compositor.render_strips()
        lit = {text for strip in strips for text, style, _ in strip if style.bgcolor and style.bgcolor.name == accent}
        assert lit == {"15.1"}
        await app.press("y")
        assert "banditscope lesson e4 --page 3" in app.prose


async def test_a_page_too_long_for_the_screen_scrolls(folder):
    lines = "\n\n".join(f"Paragraph {place}." for place in range(40))
    (folder / "long.toml").write_text(f'format = 2\ntitle = "[b]"\n[[steps]]\npanel = "text"\nsay = """{lines}"""')
    async with driving(size=(80, 24), lesson=load_lesson("long.toml")) as app:
        await app.until(lambda: "↓ more" in app.text)
        await app.press(*["down"] * 8)
        assert ("Paragraph 39." in app.text, "↓ more" in app.text, "[b]" in app.text) == (True, False, True)
