"""A visit: one browser tab with its processes, and the caps that end it."""

import asyncio
import contextlib
import time
from collections.abc import Collection
from typing import NamedTuple

import psutil
from aiohttp import web
from textual_serve.app_service import AppService
from textual_serve.download_manager import DownloadManager

from ....engine.common.formatting import counted
from ....engine.common.processes import GONE, Children, all_children, family_of, kill_all
from .offer import Launch

MOST_COLUMNS, MOST_ROWS = 300, 100
SPARE_BYTES = 300_000_000  # of the machine's memory, which visitors must leave free


class Caps(NamedTuple):
    """All but the first are for each visitor."""

    visitors: int
    idle_minutes: float
    megabytes: float
    cpu_seconds: float


class Visit(AppService):
    """textual-serve carries the keys and the screen. This adds the confinement, and a sure end."""

    def __init__(self, launch: Launch, socket: web.WebSocketResponse, downloads: DownloadManager) -> None:
        super().__init__(
            "", write_bytes=socket.send_bytes, write_str=socket.send_str, close=self._quit, download_manager=downloads
        )
        self._launch = launch
        self.has_begun = asyncio.Event()  # or has ended without beginning
        self.ending: asyncio.Future[str] = asyncio.get_running_loop().create_future()  # what the visitor is told
        self.last_key = time.monotonic()
        self.memory = 0
        self._seconds: dict[psutil.Process, float] = {}  # also of workers that have ended

    async def _open_app_process(self, width: int = 80, height: int = 24) -> asyncio.subprocess.Process:
        """With no shell in between, so that the process is the one that is watched."""
        environment = self._build_environment(*_screen(width, height)) | self._launch.environment
        pipe = asyncio.subprocess.PIPE
        self._process = process = await asyncio.create_subprocess_exec(
            *self._launch.command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment
        )
        self._stdin = process.stdin
        return process

    async def run(self) -> None:
        try:
            await super().run()
        finally:
            self.end("The app has ended.")

    async def on_data(self, payload: bytes) -> None:
        self.has_begun.set()
        await super().on_data(payload)

    async def send_bytes(self, data: bytes) -> bool:
        self.last_key = time.monotonic()
        return await super().send_bytes(data)

    async def set_terminal_size(self, width: int, height: int) -> None:
        await super().set_terminal_size(*_screen(width, height))

    async def _quit(self) -> None:
        self.end("The app has ended.")

    def end(self, why: str) -> None:
        self.has_begun.set()
        if not self.ending.done():
            self.ending.set_result(why)

    async def stop(self) -> None:
        """It is not asked to quit, since it may be too busy to listen."""
        kill_all(self._family())
        await self._download_manager.cancel_app_downloads(self.app_service_id)
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        if self._process:
            await self._process.communicate()

    def _family(self, children: Children | None = None) -> list[psutil.Process]:
        if self._process and self._process.returncode is None:
            with contextlib.suppress(*GONE):
                return family_of(psutil.Process(self._process.pid), children)
        return []

    def check(self, caps: Caps, children: Children) -> None:
        self.memory = 0
        for member in self._family(children):
            with contextlib.suppress(*GONE):
                times = member.cpu_times()
                self._seconds[member] = times.user + times.system
                self.memory += member.memory_info().rss
        if self.memory > 1e6 * caps.megabytes:
            self.end(f"That needed more than the {caps.megabytes:g} MB of memory that this server gives each visitor.")
        elif sum(self._seconds.values()) > caps.cpu_seconds:
            self.end(f"This visit has used its {counted(caps.cpu_seconds, 'second')} of computing.")
        elif time.monotonic() - self.last_key > 60 * caps.idle_minutes:
            self.end(f"No key was pressed for {counted(caps.idle_minutes, 'minute')}, so this place was given up.")


def check_all(visits: Collection[Visit], caps: Caps) -> None:
    if not visits:
        return
    children = all_children()
    for visit in visits:
        visit.check(caps, children)
    if psutil.virtual_memory().available < SPARE_BYTES:
        max(visits, key=lambda visit: visit.memory).end("The server ran short of memory, and this visit used the most.")


def _screen(width: int, height: int) -> tuple[int, int]:
    return min(max(int(width), 1), MOST_COLUMNS), min(max(int(height), 1), MOST_ROWS)
