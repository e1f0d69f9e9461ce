"""banditscope serve: the live app for a classroom."""

import asyncio
import ipaddress
import socket
import sys
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from ...engine.common.errors import BanditscopeError
from .console import progress


def main(scenarios: Sequence[str], lessons: Sequence[str], host: str, port: int, **caps: float) -> None:
    if not find_spec("textual_serve"):
        raise BanditscopeError('Serving needs the serve extra. In a clone, run: pip install ".[serve]"')
    from ..web.serve.offer import prepared
    from ..web.serve.server import Classroom
    from ..web.serve.visits import Caps

    with _listener(host, port) as listener, tempfile.TemporaryDirectory(prefix="banditscope-") as folder:
        with progress("Working out the lessons") as report:
            launch = prepared(Path(folder), scenarios, lessons, report)
        classroom = Classroom(launch, Caps(**caps))  # pyright: ignore[reportArgumentType]

        def announce() -> None:
            address, bound_port = listener.getsockname()[:2]
            print(f"http://{_name_in_a_link(host, address)}:{bound_port}/?token={classroom.token}", flush=True)
            if ipaddress.ip_address(address).is_loopback:
                who = "It works on this machine only; --host 0.0.0.0 opens it to your network."
            else:
                who = "Anyone on your network who has it can use the app."
            print(f"{who} Ctrl-C stops the server.", file=sys.stderr)

        asyncio.run(classroom.listen(listener, announce))


def _listener(host: str, port: int) -> socket.socket:
    """Before the lessons are prepared, so that a port in use is refused at once."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server(
            (host, port), family=family, dualstack_ipv6=host == "::" and socket.has_dualstack_ipv6()
        )
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise BanditscopeError(
            f"Cannot listen on {host}, port {port}: {cause}. Try another --port or --host."
        ) from None


def _name_in_a_link(host: str, address: str) -> str:
    """0.0.0.0 means every address of this machine, and a visitor needs one of them."""
    if ipaddress.ip_address(address).is_unspecified:
        import psutil

        working = {name for name, state in psutil.net_if_stats().items() if state.isup}
        cards = [card for name, card in psutil.net_if_addrs().items() if name in working]
        own = (ipaddress.ip_address(one.address) for card in cards for one in card if one.family == socket.AF_INET)
        return next((str(one) for one in own if not (one.is_loopback or one.is_link_local)), socket.gethostname())
    return f"[{host}]" if ":" in host else host
