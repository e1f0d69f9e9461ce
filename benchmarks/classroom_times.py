"""Forty simulated visitors of one server on loopback, each pressing a key of a lesson every five seconds."""

import asyncio
import random
import subprocess
import time
from collections.abc import Iterator

import aiohttp
import numpy as np
import psutil
from command_times import COMMAND
from report import Row

from banditscope.engine.teaching.lessons.lesson import course

VISITORS, PRESSES, SECONDS_BETWEEN_KEYS = 40, 12, 5


class Visitor:
    def __init__(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        self._socket = socket
        self._last_paint = 0.0
        self._seen = b""
        self._reader = asyncio.create_task(self._read())

    async def _read(self) -> None:
        async for message in self._socket:
            if message.type is aiohttp.WSMsgType.BINARY:
                self._last_paint, self._seen = time.perf_counter(), self._seen[-100_000:] + message.data

    async def sees(self, words: str) -> None:
        while words.encode() not in self._seen:
            assert not self._reader.done(), "the visit has ended"
            await asyncio.sleep(0.05)

    async def type(self, keys: str, then: str) -> None:
        self._seen = b""
        await self._socket.send_json(["stdin", keys])
        await self.sees(then)

    async def step(self) -> list[float]:
        """Seconds from each key to the last byte that it paints."""
        await asyncio.sleep(random.uniform(0, SECONDS_BETWEEN_KEYS))
        waits = []
        for _ in range(PRESSES):
            pressed = time.perf_counter()
            await self._socket.send_json(["stdin", "\x1b[C"])
            await asyncio.sleep(SECONDS_BETWEEN_KEYS)
            waits.append(self._last_paint - pressed if self._last_paint > pressed else SECONDS_BETWEEN_KEYS)
        return waits


async def _class_period(link: str, server: psutil.Process) -> list[Row]:
    origin, token = link.split("/?token=")
    async with aiohttp.ClientSession(origin) as session:

        async def arrive() -> Visitor:
            visitor = Visitor(await session.ws_connect(f"/visit/{token}?width=120&height=36", origin=origin))
            await visitor.sees("The game")
            return visitor

        async def take(visitor: Visitor, lesson: int) -> None:
            await visitor.type("L", "Lessons")
            await visitor.type(f"{list(course())[lesson]}\r", "(1 of")

        async def stepping(work: str) -> list[Row]:
            # Not the last two lessons, from which twelve keys could leave the course.
            await asyncio.gather(*(take(one, place % (len(course()) - 2)) for place, one in enumerate(visitors)))
            waits = np.concatenate(await asyncio.gather(*(visitor.step() for visitor in visitors)))
            memories = [process.memory_full_info() for process in (server, *server.children(recursive=True))]
            resident = sum(memory.rss for memory in memories)
            shared_once = sum(getattr(memory, "pss", memory.rss) for memory in memories)
            note = f"median {np.median(waits):.3f} s, longest {waits.max():.2f} s, over {len(waits)} presses"
            return [
                Row(f"a key, 95th percentile, {work}", float(np.quantile(waits, 0.95)), "s", 0.25, note=note),
                Row(
                    f"memory, {work}",
                    shared_once / 1e9,
                    "GB",
                    4,
                    note=f"PSS; the sum of RSS is {resident / 1e9:.1f} GB",
                ),
            ]

        started = time.perf_counter()
        visitors = await asyncio.gather(*(arrive() for _ in range(VISITORS)))
        rows = [Row(f"until the last of {VISITORS} who arrive at once is in", time.perf_counter() - started, "s")]
        rows += await stepping(f"{VISITORS} in lessons")

        busy = await arrive()
        await busy.type("o", "Open a scenario")
        await busy.type("penguins -a ids --horizon 1e6\r", "K=342")
        await busy.type("c", "of the runs")
        return rows + await stepping("beside one more visitor's long study")


def classroom() -> Iterator[Row]:
    started = time.perf_counter()
    with subprocess.Popen(
        [COMMAND, "serve", "--port", "0"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as server:
        try:
            link = server.stdout.readline().decode().strip()
            yield Row("until `serve` prints its link", time.perf_counter() - started, "s")
            yield from asyncio.run(_class_period(link, psutil.Process(server.pid)))
        finally:
            server.terminate()
