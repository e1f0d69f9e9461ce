"""Servers of our own, on loopback, with files of our own."""

import asyncio
import contextlib
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import aiohttp
import psutil
import pyte
import pytest

from banditscope.engine import load_scenario, run
from banditscope.tui.web.serve.offer import prepared
from banditscope.tui.web.serve.server import Classroom
from banditscope.tui.web.serve.visits import Caps

TABLE = "name,x,y,score\nleft,1,0,5\nright,0,1,3\nboth,1,1,7\nhalf,0.5,0.5,4.2\n"
SCENARIO = 'format = 2\ntitle = "{}"\nhorizon = 1000\n[instance]\narms = "{}"\noutcome = "score"\n'
NOT_OFFERED = "opens only the scenarios and lessons in its lists"
# The server works out every lesson as it starts, and these visitors take only one.
WITH_ONE_LESSON = """
from banditscope.tui import cli
from banditscope.tui.web.serve import offer
offer.course = lambda whole=offer.course(): {"e4": whole["e4"]}
cli.main()
"""

pytestmark = pytest.mark.xdist_group("web")  # one worker makes what these tests share


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    for name in ("offered", "private"):
        (folder / f"{name}.csv").write_text(TABLE)
        (folder / f"{name}.toml").write_text(SCENARIO.format(f"The {name} one", f"{name}.csv"))
    (folder / "code.py").write_text("open('ran', 'w')")
    return folder


@pytest.fixture(scope="module")
def server(home):
    command = [sys.executable, "-c", WITH_ONE_LESSON, "serve", "offered.toml", "--port", "0"]
    with subprocess.Popen(command, cwd=home, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.link = process.stdout.readline().strip()
        try:
            assert process.link.startswith("http://127.0.0.1:"), process.stderr.read()
            yield process
        finally:
            process.terminate()


def visitors_of(pid):
    """Their apps, and those apps' workers."""
    found = []
    for child in psutil.Process(pid).children(recursive=True):
        with contextlib.suppress(psutil.Error):
            found += [child] if any(word.endswith((".visitor", ".child")) for word in child.cmdline()) else []
    return found


class Tab:
    """The terminal is a canvas, so its text is rebuilt from what the browser is sent."""

    def __init__(self, page, link):
        self.page, self.screen = page, pyte.Screen(200, 60)
        stream = pyte.ByteStream(self.screen)
        page.on(
            "websocket", lambda ws: ws.on("framereceived", lambda data: isinstance(data, bytes) and stream.feed(data))
        )
        page.goto(link)

    @property
    def prose(self):
        if self.screen.dirty:
            self.screen.dirty.clear()
            rows = (
                "".join(row[x].data for x in range(self.screen.columns))
                for _, row in sorted(self.screen.buffer.items())
            )
            self._prose = " ".join(" ".join(rows).replace("│", " ").split())
        return self._prose

    def shows(self, words):
        deadline = time.monotonic() + 90
        while words not in self.prose:
            assert time.monotonic() < deadline, "\n".join(self.screen.display)
            self.page.wait_for_timeout(20)

    def press(self, key, then):
        self.page.keyboard.press(key)
        self.shows(then)

    def enter(self, text, then):
        self.page.keyboard.insert_text(text)
        self.page.keyboard.press("Enter")
        self.shows(then)


def test_a_lesson_a_what_if_a_download_and_a_comparison(new_page, server, home, tmp_path):
    tab = Tab(new_page(), server.link)
    tab.shows("The offered one")
    tab.press("w", "new value")  # with no click first
    tab.enter("2000", "T=2,000")
    tab.press("Enter", "→ batch")
    with tab.page.expect_download() as download:
        tab.page.keyboard.press("s")
    download.value.save_as(tmp_path / "mine.toml")
    saved = load_scenario(tmp_path / "mine.toml")  # far from its table
    assert run(saved).regret[-1] == run(home / "offered.toml", horizon=2000).regret[-1]

    tab.press("L", "Lessons")
    tab.enter("e4", "Explore, estimate, eliminate, exploit")
    tab.press("ArrowRight", "Batch 1 has made 200 pulls")
    tab.press("ArrowRight", "Why pull it?")
    tab.press("2", "You had it")
    tab.press("c", "done")
    assert "Final regret" in tab.prose and visitors_of(server.pid)

    assert {urlsplit(address).netloc for address in tab.page.asked} == {urlsplit(server.link).netloc}
    tab.page.close()
    _, alive = psutil.wait_procs(visitors_of(server.pid), timeout=30)
    assert not alive and len(list(home.iterdir())) == 5


def test_each_way_of_naming_a_file_and_an_oversized_problem_are_refused(new_page, server, home):
    tab = Tab(new_page(), server.link)
    tab.shows("The offered one")
    for key, title, typed, message in [
        ("o", "Open a scenario", "private.toml", NOT_OFFERED),
        ("o", "Open a scenario", "absent.toml", NOT_OFFERED),  # the same words, so nothing is learnt
        ("o", "Open a scenario", f"{home / 'private.csv'} --outcome score", NOT_OFFERED),
        ("o", "Open a scenario", "offered.toml/../private.toml", NOT_OFFERED),
        ("o", "Open a scenario", "offered.toml --set arms=private.csv", NOT_OFFERED),
        ("o", "Open a scenario", "chu -a code.py", "Code is loaded only"),
        ("a", "Pick an algorithm", "code.py", "Code is loaded only"),
        ("L", "Lessons", "private.toml", NOT_OFFERED),
        ("o", "Open a scenario", "random-k3-d2 --set K=20000", "limit on arms on this server is 1,000"),
        ("o", "Open a scenario", "chu --horizon 1e7", "on this server is 100,000"),
    ]:
        tab.press(key, title)
        assert "private" not in tab.prose
        tab.enter(typed, message)
        tab.page.keyboard.press("Escape")
        while title in tab.prose:
            tab.page.wait_for_timeout(20)
    assert not (home / "ran").exists()
    tab.press("o", "Open a scenario")
    tab.enter("penguins", "K=342")
    tab.press("p", "Chu's contexts")
    tab.press("End", "t = 2,000")  # compiled code works in there too
    tab.page.keyboard.press("q")
    tab.page.wait_for_selector("text=The app has ended.")


def in_a_loop(coroutine):
    """On another thread, since Playwright may hold this one's."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


def test_no_process_starts_without_the_token_and_the_origin(server):
    origin, token = server.link.split("/?token=")

    async def knock():
        async with aiohttp.ClientSession(origin) as session:
            for address in ("/", "/?token=0", "/?token=é", "/download/0"):
                assert (await session.get(address)).status in (403, 404)
            for given, sender in ((token[:-1], origin), (token, "http://127.0.0.1:1"), (token, "null"), (token, None)):
                with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                    await session.ws_connect(f"/visit/{given}", origin=sender)

    before = visitors_of(server.pid)
    in_a_loop(knock())
    assert set(visitors_of(server.pid)) <= set(before)


@pytest.fixture(scope="module")
def launch(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("banditscope.tui.web.serve.offer.course", dict)  # these visitors take no lesson
        return prepared(tmp_path_factory.mktemp("shelf"), [], [], print)


@pytest.mark.parametrize(
    ("cap", "told"),
    [
        ({"visitors": 1}, "takes 1 visitor at once"),
        ({"idle_minutes": 0.01}, "No key was pressed"),
        ({"megabytes": 20}, "20 MB of memory"),
        ({"cpu_seconds": 0.1}, "0.1 seconds of computing"),
    ],
)
def test_a_visitor_who_meets_a_cap_is_told(launch, cap, told):
    async def visit():
        classroom, is_ready = Classroom(launch, Caps(5, 30, 800, 600)._replace(**cap)), asyncio.Event()
        with socket.create_server(("127.0.0.1", 0)) as listener:
            origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
            serving = asyncio.create_task(classroom.listen(listener, is_ready.set))
            await is_ready.wait()
            async with aiohttp.ClientSession(origin) as session:
                tabs = [await session.ws_connect(f"/visit/{classroom.token}", origin=origin) for _ in range(2)]
                while (message := await tabs[1].receive(60)).type is aiohttp.WSMsgType.BINARY:
                    pass
            serving.cancel()
            await asyncio.wait([serving])
        return message.extra

    assert told in in_a_loop(visit())


def test_the_teacher_learns_of_faults_at_the_start(cli, folder):
    (folder / "big.toml").write_text('horizon = 10\n[instance]\nkind = "random"\nK = 5000\n')
    cli("serve", "big.toml", "--port", 0).refused("big.toml", "on this server is 1,000")
    cli("serve", "absent.toml", "--port", 0).refused("absent.toml")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        cli("serve", "--port", taken.getsockname()[1]).refused("Cannot listen")
