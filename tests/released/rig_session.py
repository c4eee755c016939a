"""A fixed conversation with an emulated rig, in virtual time."""

import base64
import struct

from tests.support.repl import Repl

_POWER_ON, _QUIET, _MAGNET = 0x8000, 520, 850


def _samples(*runs):
    steps = [_POWER_ON | step for step, duration_ms in runs for _ in range(duration_ms)]
    return base64.b64encode(struct.pack(f"<{len(steps)}H", *steps)).decode()


REQUESTS = [
    *[(0, words) for words in ("id", "note checked", "dance", "start")],
    (0, "play\r" + _samples((_QUIET, 220))),
    (0, "last\r" + _samples((_MAGNET, 10), (_QUIET, 10))),
    (260, "play\r"),
    (0, "stop"),
]


def converse(rig):
    """For each request: the reply's words, and of its edges the first of each source and level."""
    rig.run(300)
    repl, replies = Repl(rig), []
    for number, (wait_ms, request) in enumerate(REQUESTS, 1):
        rig.run(wait_ms)
        rig.console.write(f"/{number} {request}\r".encode())
        line, edges = repl.until(b"\n"), b""
        if not line.startswith(b"%d " % number):
            edges, line = base64.b64decode(line), repl.until(b"\n")
        kinds = sorted({edge & 15 for (edge,) in struct.iter_unpack("<I", edges)})
        replies.append({"words": line.decode().split(), "edges": kinds})
    return replies
