"""The program as a shell meets it: pipes, full disks and signals."""

import contextlib
import os
import select
import shlex
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest
from helpers import COMMAND, DEMO

pytestmark = pytest.mark.skipif(os.name == "nt", reason="POSIX shells and signals")
PROGRAM = shlex.join(COMMAND)


def shell(line):
    return subprocess.run(["bash", "-o", "pipefail", "-c", line], capture_output=True, text=True)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("arguments", [f"{DEMO} --replay", f"{DEMO} --replay --format jsonl", "list", "--help"])
def test_a_reader_that_leaves_early_is_no_failure(arguments):
    read, write = os.pipe()
    os.close(read)
    done = subprocess.run([*COMMAND, *arguments.split()], stdout=write, stderr=subprocess.PIPE)
    os.close(write)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a full device")
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (f"{DEMO} --replay >/dev/full", "No space"),
        ("list --format json >/dev/full", "No space"),
        ("list >&-", "closed"),
        ("<&-", "terminal"),
    ],
)
def test_a_stream_that_cannot_be_used_gets_one_message(arguments, cause):
    done = shell(f"{PROGRAM} {arguments}")
    assert (done.returncode, len(done.stderr.splitlines()), cause in done.stderr) == (2, 1, True)


def test_a_study_on_workers_needs_no_other_program_and_says_nothing_else(folder):
    (folder / "fails.py").write_text("class Fails:\n    def play(self, bandit):\n        yield 1 / 0")
    good, bad = (shell(f"PATH= {PROGRAM} compare {DEMO} -a {a} --runs 800 --workers 2") for a in ("base", "fails.py"))
    assert (good.returncode, good.stderr) == (0, "")
    assert (bad.returncode, len(bad.stderr.splitlines())) == (2, 1)


@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", -9)])
def test_however_a_study_ends_no_worker_and_no_file_is_left(folder, name, status):
    (folder / "spins.py").write_text(
        "import os, pathlib\nclass Spins:\n    def play(self, bandit):\n"
        "        pathlib.Path(f'{os.getpid()}.pid').touch()\n        while True: pass\n        yield"
    )
    command = [*COMMAND, "compare", DEMO, "-a", "spins.py", "--runs", "9999", "--workers", "2", "--curves", "c.csv"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process:
        wait_for(lambda: len(list(folder.glob("*.pid"))) == 2)
        children = psutil.Process(process.pid).children(recursive=True)
        (os.killpg if name == "SIGINT" else os.kill)(process.pid, getattr(signal, name))
        wait_for(lambda: all(map(is_gone, children)))
        complaints = process.communicate(timeout=60)[1]
    assert process.returncode == status
    assert name == "SIGKILL" or complaints.strip() == b""
    assert not [path for path in folder.iterdir() if "csv" in path.name]


def test_sigterm_to_the_app_restores_the_terminal_and_leaves_no_child():
    import pty
    import termios

    ours, theirs = pty.openpty()
    settings, seen = termios.tcgetattr(theirs), bytearray()
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "100", "LINES": "30"}

    def has_shown(text):
        while select.select([ours], [], [], 0)[0]:
            seen.extend(os.read(ours, 1 << 16))
        return text in seen

    with subprocess.Popen([*COMMAND, "chu"], stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as app:
        wait_for(lambda: has_shown(b"quit"))
        children = psutil.Process(app.pid).children()
        app.terminate()
        wait_for(lambda: has_shown(b"\x1b[?1049l") and app.poll() is not None)
    assert (app.returncode, termios.tcgetattr(theirs)) == (143, settings)
    wait_for(lambda: children and all(map(is_gone, children)))


def test_an_app_whose_terminal_is_closed_ends():
    import pty

    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "100", "LINES": "30"}
    app = subprocess.Popen(COMMAND, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
    try:
        seen = b""
        while b"quit" not in seen:
            seen += os.read(ours, 1 << 16)
        os.close(ours)
        app.send_signal(signal.SIGHUP)
        assert app.wait(60) == 129
    finally:
        app.kill()
        os.close(theirs)
