import base64
import gzip
import json
import re

import pytest
from rich.text import Text

from banditscope.engine import Experiment, run
from banditscope.engine.teaching.lessons.lesson import course, load_lesson
from banditscope.engine.teaching.lessons.pages import pages
from banditscope.tui.cli import main
from banditscope.tui.web.export.markup import as_cells

MARKUP = "<img src=x onerror=alert(1)>"
SCENARIO = f"""
title = "</title><b>$x [red]"
horizon = 1000
[instance]
arms = [[1, 0], [0, 1], [0.8, 0.4]]
theta = [1, 0]
names = ["{MARKUP}", "</script>&amp;", "漢字"]
"""

pytestmark = pytest.mark.xdist_group("web")  # one worker makes what these tests share


@pytest.fixture(scope="module")
def course_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "course.html"
    assert main(["export", "--course", "-o", str(path)]) == 0
    return path


def words_on(page):
    page.wait_for_selector(".current .board")
    return " ".join(page.locator(".current text").all_text_contents())


def test_a_student_takes_a_lesson_from_a_file_with_no_network(new_page, course_file):
    assert course_file.stat().st_size < 5e6
    page, lesson = new_page(), load_lesson("e4")
    page.goto(course_file.as_uri())
    page.get_by_text(lesson.title, exact=True).click()
    asked = 0
    for one in pages(lesson):
        page.wait_for_selector(f'.current[data-address="e4/{one.place + 1}"]')
        assert page.url.endswith(f"#e4/{one.place + 1}")
        assert one.paragraphs[0].text[:15] in page.inner_text(".current .words")
        if question := one.question:
            asked += 1
            if asked == 1:  # wrong, and mending it afterwards must not count
                wrong = (question.right + 1) % len(question.choices)
                page.click(f'.current [data-choice="{wrong}"]')
                assert page.inner_text(".current .reply.shown").startswith(f"✗ {question.replies[wrong][:15]}")
            page.keyboard.press(str(question.right + 1))
            assert page.inner_text(".current .reply.shown").startswith("✓ You had it")
        if one.place + 1 < len(lesson.steps):
            page.keyboard.press("ArrowRight")
    assert asked > 1 and f"Your score: {asked - 1} of {asked} questions" in page.inner_text(".current")
    page.keyboard.press("ArrowRight")
    assert page.url.endswith("#limit/1")

    page.goto(f"{course_file.as_uri()}#e4/6")
    page.locator('.current [data-number="Z"]').last.click()
    assert "half the square of their gap" in page.inner_text("dialog")
    page.keyboard.press("Escape")
    page.click('.current [data-stage="1"]')
    page.wait_for_selector(".current .detour")
    assert "t = 200" in words_on(page)
    assert {address.partition("#")[0] for address in page.asked if not address.startswith("blob:")} == {
        course_file.as_uri()
    }


@pytest.mark.parametrize(("width", "height"), [(390, 844), (1280, 720), (1920, 1080)])
def test_every_page_fits_the_width_and_a_projector_its_height(new_page, course_file, width, height):
    page = new_page(width, height)
    page.goto(course_file.as_uri())
    too_large = page.evaluate(
        """async () => {
          const found = [], usual = paint;
          let painted;
          paint = (section) => painted = usual(section);
          for (const section of sections.slice(1)) {
            go(section.dataset.address);
            await painted;
            const tooHigh = innerWidth > 1000 && root.scrollHeight > innerHeight;
            if (tooHigh || root.scrollWidth > innerWidth) found.push(section.dataset.address);
          }
          return found;
        }"""
    )
    assert too_large == []


def test_the_course_is_whole_and_hints_at_no_dead_key(course_file):
    text = course_file.read_text("utf-8")
    for name in course():
        assert f'data-address="{name}/{len(load_lesson(name).steps)}"' in text
    pictures = [json.loads(gzip.decompress(base64.b64decode(one))) for one in re.findall('data-pictures="(.*?)"', text)]
    everything = text + json.dumps(pictures, ensure_ascii=False)
    assert set(re.findall(r"Press [\w→]+|j k scroll|takes the first step", everything)) == {"Press →"}


def test_a_run_steps_by_keys_clicks_and_touch_and_names_stay_text(new_page, cli, folder):
    (folder / "odd.toml").write_text(SCENARIO, "utf-8")
    assert cli("export", "odd.toml", "-a", "e4", "-o", "run.html").status == 0
    frames, page = run("odd.toml", "e4").frames, new_page(has_touch=True)
    page.goto((folder / "run.html").as_uri())
    assert page.title() == "E⁴: </title><b>$x [red]" and "</title><b>$x [red]" in words_on(page)

    def is_at(index):
        return page.inner_text(".current .words").replace("\u0302", "") == frames[index].say.replace("\u0302", "")

    page.keyboard.press("ArrowDown")
    assert is_at(1)
    page.tap('[data-key="right"]')
    end_of_batch_1 = max(frame.index for frame in frames if frame.stage == 1)
    assert is_at(end_of_batch_1)
    page.keyboard.press("End")
    assert is_at(-1) and MARKUP in page.inner_text(".current .words") and "</script>&amp;" in words_on(page)
    page.click('.current [data-number="gap.1"]')
    assert "</script>&amp;" in page.inner_text("dialog") and not page.locator("img, b").count()
    page.keyboard.press("Escape")
    page.click('.current [data-stage="1"]')
    assert is_at(end_of_batch_1)

    words_on(page)
    touch = page.context.new_cdp_session(page)
    for kind, points in (("Start", [300]), ("Move", [400]), ("Move", [500]), ("End", [])):
        points = [{"x": x, "y": 300} for x in points]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    page.wait_for_selector('.current[data-address="0"]')

    before = page.evaluate("getComputedStyle(root).backgroundColor")
    page.click("#theme")
    assert page.evaluate("getComputedStyle(root).backgroundColor") != before


def test_wide_characters_and_hats_keep_their_columns():
    assert [run[:3] for run in as_cells(Text(" 漢θ̂ x"))] == [(1, "漢", 2), (3, "θ̂", 1), (5, "x", 1)]


def test_a_lesson_and_an_experiment_are_exported_too(cli, folder):
    Experiment.new("e.toml", [{"name": "a"}, {"name": "b"}], budget=40).record({"a": [1, 2], "b": [4, 6]})
    assert cli("export", "e.toml", "-o", "e.html").status == cli("export", "--lesson", 1, "-o", "1.html").status == 0
    assert "b leads" in (folder / "e.html").read_text("utf-8")
    assert "Learning while you choose" in (folder / "1.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-o", "x.html"], "Say what"),
        (["chu", "--course", "-o", "x.html"], "Say what"),
        (["--course", "--seed", 3, "-o", "x.html"], "only with a scenario"),
        (["chu", "-o", "chu.toml"], ".html"),
        (["--course", "-o", "nowhere/x.html"], "nowhere"),
    ],
)
def test_refusals(cli, folder, words, message):
    cli("export", *words).refused(message)
    assert not list(folder.iterdir())
