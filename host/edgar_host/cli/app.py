"""Assemble the commands, and turn errors into exit codes."""

import atexit
import codecs
import errno
import gc
import io
import os
import signal
import sys
from importlib import import_module
from types import FrameType
from typing import TYPE_CHECKING

from edgar_hardware.errors import DeviceError, InputError

if TYPE_CHECKING:
    import typer

_EXIT_BAD_INPUT = 2
_EXIT_DEVICE_ERROR = 3
# As a shell reports an end by SIGINT and by SIGPIPE.
_EXIT_INTERRUPTED = 130
_EXIT_READER_GONE = 141

_LOOK_ALIKES = {"→": ">", "·": ".", "•": "o", "×": "x", "−": "-", "–": "-", "µ": "u"}

# Each is the function `command` in that module, in the order of --help.
_COMMANDS = (
    "edgar_host.cli.testing.run",
    "edgar_host.cli.testing.check",
    "edgar_host.cli.testing.cave",
    "edgar_host.cli.testing.replay",
    "edgar_host.cli.testing.margin",
    "edgar_workshop.cli.play",
    "edgar_workshop.cli.games",
    "edgar_workshop.cli.pack",
    "edgar_workshop.cli.kit",
    "edgar_workshop.cli.body",
    "edgar_host.cli.device.flash",
    "edgar_host.cli.device.image",
    "edgar_host.cli.testing.emulate",
    "edgar_host.cli.device.settings",
    "edgar_host.cli.device.doctor",
    "edgar_host.cli.device.calibrate",
    "edgar_host.cli.device.monitor",
)


def build_app(called: str | None = None) -> "typer.Typer":
    """With only the command that is `called`; with all, if that is not a command's name."""
    import typer  # here, so that Ctrl-C during the import is caught too

    app = typer.Typer(
        help="Edgar the dragon: simulate, play, print, flash and test him.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(lambda: None)  # or typer would take a lone command for the whole program
    modules = {module.rpartition(".")[2]: module for module in _COMMANDS}
    for name in [called] if called in modules else modules:
        app.command(name)(import_module(modules[name]).command)
    return app


def main() -> None:
    try:
        _start_and_end_quickly()
        _treat_termination_as_ctrl_c()
        _guard_stdout()
        try:
            build_app(*sys.argv[1:2])(prog_name="edgar")
        finally:
            print(end="", flush=True)
    except KeyboardInterrupt:
        sys.exit(_EXIT_INTERRUPTED)
    except _StdoutError as error:
        if error.reader_gone:
            sys.exit(_EXIT_READER_GONE)
        print(f"edgar: stdout: cannot write it ({error}); send it elsewhere", file=sys.stderr)
        sys.exit(_EXIT_BAD_INPUT)
    except (InputError, DeviceError) as error:
        print(f"edgar: {error}", file=sys.stderr)
        sys.exit(_EXIT_BAD_INPUT if isinstance(error, InputError) else _EXIT_DEVICE_ERROR)


def _skip_the_last_collection() -> None:
    if "manifold3d" not in sys.modules:  # it would report each solid that is left as a leak
        gc.freeze()


def _start_and_end_quickly() -> None:
    """Most of a short command is its imports, whose objects are never garbage."""
    gc.set_threshold(20_000)
    atexit.register(_skip_the_last_collection)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small


def _treat_termination_as_ctrl_c() -> None:
    """Handle SIGTERM and SIGHUP as Ctrl-C, so that scratch files are removed. Respects `nohup`."""
    for each in signal.Signals:
        if each.name in ("SIGTERM", "SIGHUP") and signal.getsignal(each) == signal.SIG_DFL:
            signal.signal(each, _interrupt)


def _interrupt(number: int, frame: FrameType | None) -> None:
    try:
        loop = sys.modules["asyncio"].get_running_loop()
    except (KeyError, AttributeError, RuntimeError):  # not imported, half imported, not running
        raise KeyboardInterrupt from None
    # Between two tasks: raised inside one, it can leave a server waiting for that task for ever.
    loop.call_soon_threadsafe(signal.default_int_handler, number, frame)


class _StdoutError(OSError):
    """A failed write to stdout. It has no errno, or typer and rich would turn EPIPE into exit 1."""

    def __init__(self, error: OSError) -> None:
        super().__init__(error.strerror or str(error))
        self.reader_gone = error.errno in (errno.EPIPE, errno.EINVAL)  # the latter on Windows
        # What is still buffered would fail once more as Python ends.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class _Stdout(io.TextIOWrapper):
    def write(self, text: str) -> int:
        try:
            return super().write(text)
        except OSError as error:
            raise _StdoutError(error) from None

    def flush(self) -> None:
        try:
            super().flush()
        except OSError as error:
            raise _StdoutError(error) from None


def _guard_stdout() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        codecs.register_error("look-alike", _look_alike)
        sys.stdout = _Stdout(
            sys.stdout.buffer,
            sys.stdout.encoding,
            errors="look-alike",
            line_buffering=sys.stdout.line_buffering,
            write_through=sys.stdout.write_through,
        )


def _look_alike(error: UnicodeError) -> tuple[str, int]:
    """Codec error handler: replace a character that the terminal lacks with an ASCII one."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return _LOOK_ALIKES.get(error.object[error.start], "?"), error.start + 1
