"""Find out what became of a dragon who has crashed, or has stopped answering."""

import re
from contextlib import suppress

from edgar_firmware.console import HOST_GONE_MS
from edgar_hardware.errors import DeviceError
from edgar_host.device.link.client import Client
from edgar_host.device.link.protocol import TRACEBACK, DragonEvent, traceback_in

_PRINT_THE_RING = (
    "from edgar_firmware import events as e, app; g = app.ring; r = e.EventReader(g); "
    "_ = [print(g.ticks_ms[s], e.NAMES[g.codes[s]], g.values[s]) "
    "for s in (r.next_slot() for _ in range(e.CAPACITY)) if s >= 0]"
)
_EVENT = re.compile(r"^([0-9]{1,10}) (\w+) ([0-9]{1,10})$", re.M)
_SECOND_LOOK_S = 5


def has_restarted(client: Client) -> bool:
    """Whether he answers again, fresh from a reset. To give up on a silent host takes longer."""
    with suppress(DeviceError):
        second = Client(client.port, min(client.timeout_s, _SECOND_LOOK_S))
        second.identify()
        client.lost = False
        was_reset = second.ask("status").text("boot") == "reset"
        first = second.drain_events()[:1]
        return was_reset and any(e.name == "ready" and e.ticks_ms < HOST_GONE_MS for e in first)
    return False


def where_he_hangs(client: Client) -> str | None:
    """The traceback with which a silent board answers Ctrl-C, if it does."""
    with suppress(DeviceError):
        second = Client(client.port, min(client.timeout_s, _SECOND_LOOK_S))
        second.interrupt()
        if TRACEBACK in (text := second.take_text()):
            return traceback_in(text)
    return None


def last_events(client: Client) -> list[DragonEvent]:
    """From a dragon at the REPL: all that the ring holds since his last `ready`."""
    found = _EVENT.findall(client.run_at_repl(_PRINT_THE_RING))
    events = [DragonEvent(int(ticks), name, int(value)) for ticks, name, value in found]
    starts = [at for at, event in enumerate(events) if event.name == "ready"]
    return events[max(starts, default=0) :]
