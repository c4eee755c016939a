"""Serve a room to browsers, and keep its time in step with the clock."""

import asyncio
import json
import logging
import secrets
import socket
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from aiohttp import WSCloseCode, WSMsgType, web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from edgar_workshop.game.sightings import BURNS_AT_LEAST_MS
from edgar_workshop.table.address import host_headers
from edgar_workshop.table.figure import STEP_MS
from edgar_workshop.table.messages import MESSAGE_BYTES, Json
from edgar_workshop.table.pictures import describe, pictures
from edgar_workshop.table.room import Room

MOST_PAGES = 16

_STATIC = Path(__file__).with_name("static")
# Not from `mimetypes`: some Windows registries call JavaScript text/plain.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # the address may hold the secret
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # the next start may be with another cave
}
_NO_SECRET = (
    "<p>This address is incomplete or out of date. Scan the code that edgar play shows.\n"
    '<p lang="de">Diese Adresse ist unvollständig oder veraltet. '
    "Scanne den Code, den edgar play zeigt.\n"
)
_PLAIN_PAGE = (
    '<!doctype html><html lang="en"><title>Edgar</title>'
    '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
)
_HEARTBEAT_S = 30  # a tablet that leaves the Wi-Fi never closes its socket
_FRAME_S = 0.015
# Skip the time lost in a stall instead of catching up, so that every flame gets a frame.
_MOST_STEPS_A_FRAME = BURNS_AT_LEAST_MS // STEP_MS
_MOST_UNSENT = 1000

_log = logging.getLogger(__name__)
_log.addFilter(lambda record: not isinstance((record.exc_info or (0, 0))[1], HttpProcessingError))


@asynccontextmanager
async def serving(
    room: Room, listener: socket.socket, secret: str | None = None
) -> AsyncIterator[str]:
    """Accept pages; gives the address. Time stands still until `keep_time` runs."""
    hosts = host_headers(listener)
    site = _Site(room, hosts, secret)
    app = web.Application(middlewares=[site.check_access], client_max_size=MESSAGE_BYTES)
    app.router.add_get(site.root + "socket", site.websocket)
    app.router.add_get(site.root + "{name:.*}", site.file)
    runner = web.AppRunner(app, access_log=None, logger=_log, shutdown_timeout=0.2)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        yield f"http://{hosts[0]}{site.root}"
    finally:
        await runner.cleanup()


async def keep_time(
    room: Room,
    clock_s: Callable[[], float] = time.monotonic,
    after_frame: Callable[[], None] = lambda: None,
) -> None:
    def steps_so_far() -> int:
        return int(clock_s() * 1000 / STEP_MS)

    done = steps_so_far()
    while True:
        await asyncio.sleep(_FRAME_S)
        now = steps_so_far()
        room.advance(min(now - done, _MOST_STEPS_A_FRAME))
        after_frame()
        done = now


class _Site:
    def __init__(self, room: Room, hosts: list[str], secret: str | None) -> None:
        self._room = room
        self._hosts = hosts
        self.root = f"/{secret}/" if secret else "/"
        self._heartbeat_s = _HEARTBEAT_S if secret else None
        self._files = {f"art/{name}.svg": svg for name, svg in pictures(room.cave).items()}
        for path in _STATIC.rglob("*"):
            if path.suffix in _TYPES:
                self._files[path.relative_to(_STATIC).as_posix()] = path.read_text("utf-8")

    @web.middleware
    async def check_access(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Check Host, Origin and the secret, against cross-site requests and DNS rebinding."""
        host = request.headers.get("Host", "").lower()
        own_origin = f"http://{host}"
        if host not in self._hosts or request.headers.get("Origin", own_origin) != own_origin:
            raise _forbidden(f"<p>This table is only for http://{self._hosts[0]}/\n")
        given = f"{request.path}/"[: len(self.root)]
        if not secrets.compare_digest(given.encode(errors="replace"), self.root.encode()):
            raise _forbidden(_NO_SECRET)
        if f"{request.path}/" == self.root:
            raise web.HTTPFound(self.root)  # the page's links are relative to the last slash
        return await handler(request)

    async def file(self, request: web.Request) -> web.Response:
        name = request.match_info["name"] or "index.html"
        if name not in self._files:
            raise web.HTTPNotFound
        kind = _TYPES[Path(name).suffix]
        return web.Response(text=self._files[name], content_type=kind, headers=_HEADERS)

    async def websocket(self, request: web.Request) -> web.WebSocketResponse:
        page = web.WebSocketResponse(
            max_msg_size=MESSAGE_BYTES, compress=False, timeout=1, heartbeat=self._heartbeat_s
        )
        await page.prepare(request)
        if len(self._room.visitors) >= MOST_PAGES:
            await page.close(code=WSCloseCode.TRY_AGAIN_LATER)
            return page
        unsent: asyncio.Queue[Json] = asyncio.Queue(_MOST_UNSENT)

        def send(message: Json) -> None:
            if not unsent.full():
                unsent.put_nowait(message)
            elif request.transport:
                request.transport.abort()  # drop a page that has stopped reading

        send(describe(self._room.cave))
        visitor = self._room.join(send)
        sender = asyncio.create_task(_deliver(unsent, page))
        try:
            async for message in page:
                if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                    self._room.receive(visitor, message.data)
                await asyncio.sleep(0)  # a flood of messages must not stop the clock
        finally:
            sender.cancel()
            self._room.leave(visitor)
        return page


def _forbidden(paragraphs: str) -> web.HTTPForbidden:
    return web.HTTPForbidden(text=_PLAIN_PAGE + paragraphs, content_type="text/html")


async def _deliver(unsent: asyncio.Queue[Json], page: web.WebSocketResponse) -> None:
    with suppress(ConnectionError):
        while True:
            await page.send_str(json.dumps(await unsent.get(), separators=(",", ":")))
