"""Answer the host. Requests and replies are lines, as in the dragon's protocol.

Samples and edges travel as base64 on a line of their own, since searching a long line is slow.
"""

import sys
from binascii import a2b_base64, b2a_base64

import micropython

from edgar_rig import BUILD, NAME
from edgar_rig.board import Board
from edgar_rig.player import Player
from edgar_rig.recorder import Recorder, now_us
from edgar_rig.spec import SAMPLES_A_REQUEST

_LINE_BYTES = 3 * SAMPLES_A_REQUEST


class Server:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._recorder = Recorder()
        self._player = Player(board, self._recorder)
        self._note = "none"

    def answer(self) -> None:
        """Waits for a line. What stands before its last slash is left over from a cut-off one."""
        _, slash, request = _read_line().rpartition("/")
        words = request.split()
        if slash and len(words) > 1 and words[0].isdigit():
            try:
                reply = "ok " + self._carry_out(words[1], words[2:])
            except (ValueError, IndexError):
                self._player.stop("stopped")
                reply = "error code=bad_request"
            print(words[0] + " " + reply)

    def _carry_out(self, command: str, arguments: list[str]) -> str:
        if command in ("play", "last"):
            self._player.add(a2b_base64(_read_line()), command == "last")
            return self._report()
        if command == "start":
            self._player.start()
            return self._report()
        if command == "stop":
            self._player.stop("stopped")
        elif command == "note":  # kept until the rig restarts
            self._note = arguments[0]
        elif command != "id":
            raise ValueError
        levels = "".join(map(str, self._board.input_levels()))
        return f"name={NAME} build={BUILD} levels={levels} note={self._note}"

    def _report(self) -> str:
        """Sends the edges first. With more=0, they are all that came before `now_us`."""
        player, at_us = self._player, now_us()
        waiting = self._recorder.waiting()
        edges = self._recorder.take()
        if edges is None:
            player.stop(player.fault or "overflow")
            edges = b""
        sys.stdout.buffer.write(b2a_base64(edges))
        more = int(4 * waiting > len(edges))
        fault, room = player.fault, player.room()
        return f"fault={fault} now_us={at_us} room={room} more={more} bytes={len(edges)}"


def _read_line() -> str:
    try:
        return sys.stdin.readline(_LINE_BYTES)
    except UnicodeError:
        return ""


def run() -> None:
    board = Board()
    try:
        server = Server(board)
        while True:
            server.answer()
    finally:
        micropython.kbd_intr(-1)  # tools send Ctrl-C twice; the REPL turns it on again
        try:
            board.stop()
        except KeyboardInterrupt:  # the second one had come already
            board.stop()
