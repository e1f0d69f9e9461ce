"""The web server. A process starts only for a request that has the token, comes from our own page, and finds room."""

import asyncio
import contextlib
import os
import secrets
import socket
from collections.abc import Callable
from pathlib import Path

from aiohttp import web
from textual_serve.server import Server, to_int

from ....engine.common.formatting import counted
from .offer import Launch
from .visits import Caps, Visit, check_all

FOLDER = Path(__file__).parent
SECONDS_BETWEEN_CHECKS = 0.5
LONGEST_MESSAGE = 16_384  # bytes from a browser
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Classroom(Server):
    """Of textual-serve's server it keeps the terminal's script, the reading of messages, and downloads."""

    def __init__(self, launch: Launch, caps: Caps) -> None:
        super().__init__("")
        self.token = secrets.token_hex(12)
        self._launch, self._caps = launch, caps
        self._visits: set[Visit] = set()
        self._starting = asyncio.Semaphore(os.process_cpu_count() or 1)  # a whole class would hold up those inside

    async def listen(self, listener: socket.socket, is_ready: Callable[[], None]) -> None:
        """Until it is cancelled."""
        app = web.Application()
        app.on_response_prepare.append(_add_headers)
        app.router.add_get("/", self._page)
        app.router.add_get("/page.js", self._script)
        app.router.add_get("/visit/{token}", self.handle_websocket)
        app.router.add_get("/download/{key}", self.handle_download)  # a key is random, and only its visitor is told it
        app.router.add_static("/static", self.statics_path)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=2)
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            is_ready()
            while True:
                await asyncio.sleep(SECONDS_BETWEEN_CHECKS)
                check_all(self._visits, self._caps)
        finally:
            for visit in self._visits:
                visit.end("The server was stopped.")
            await asyncio.sleep(0.1)  # so that they are told before their sockets close
            await runner.cleanup()

    def _check_token(self, given: str) -> None:
        if not secrets.compare_digest(given.encode(errors="replace"), self.token.encode()):
            raise web.HTTPForbidden(text="This link is incomplete or out of date. Ask your teacher for today's.")

    async def _page(self, request: web.Request) -> web.FileResponse:
        self._check_token(request.query.get("token", ""))
        return web.FileResponse(FOLDER / "page.html")

    async def _script(self, request: web.Request) -> web.FileResponse:
        return web.FileResponse(FOLDER / "page.js", headers={"Content-Type": "text/javascript"})

    async def handle_websocket(self, request: web.Request) -> web.WebSocketResponse:
        self._check_token(request.match_info["token"])
        if request.headers.get("Origin", "").partition("://")[2] != request.host:
            raise web.HTTPForbidden(text="Only this server's own page may start the app.")
        connection = web.WebSocketResponse(heartbeat=30, max_msg_size=LONGEST_MESSAGE)
        await connection.prepare(request)
        if len(self._visits) >= self._caps.visitors:
            why = f"This server takes {counted(self._caps.visitors, 'visitor')} at once, and is full. Try again later."
        else:
            why = await self._host(connection, *(to_int(request.query.get(key, ""), 80) for key in ("width", "height")))
        await connection.close(message=why.encode())
        return connection

    async def _host(self, connection: web.WebSocketResponse, width: int, height: int) -> str:
        """Returns why the visit ended."""
        visit = Visit(self._launch, connection, self.download_manager)
        self._visits.add(visit)
        relay = asyncio.create_task(self._relay(connection, visit, width, height))
        try:
            return await visit.ending
        finally:
            relay.cancel()
            await asyncio.wait([relay])
            await visit.stop()
            self._visits.discard(visit)

    async def _relay(self, connection: web.WebSocketResponse, visit: Visit, width: int, height: int) -> None:
        try:
            async with self._starting:
                await visit.start(width, height)
                await visit.has_begun.wait()
            with contextlib.suppress(Exception):  # a message that our page would not send only ends its own visit
                await self._process_messages(connection, visit)
        finally:
            visit.end("The connection was lost.")


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
