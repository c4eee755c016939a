"""Import the firmware's sources afresh, with access to the stand-in modules only."""

import builtins
from collections.abc import Callable, Mapping, Sequence
from importlib.util import resolve_name
from pathlib import Path
from types import ModuleType
from typing import Any

from edgar_hardware.firmware import MAIN_FILE
from edgar_sim.harness.target import NO_SECOND_CORE
from edgar_sim.model.builtins import refuse, types
from edgar_sim.model.dialect import compiled

# MicroPython's, and `breakpoint` for the debugger.
_BUILTIN_NAMES = """
    __build_class__ abs all any bin bool breakpoint bytearray bytes callable chr classmethod compile
    complex delattr dict dir divmod enumerate eval exec filter float frozenset globals
    hash hex id int isinstance issubclass iter len list locals map max memoryview min next
    object oct ord pow property range repr reversed round set setattr slice sorted staticmethod str
    sum super tuple type zip Ellipsis NotImplemented
    ArithmeticError AssertionError AttributeError BaseException EOFError Exception GeneratorExit
    ImportError IndentationError IndexError KeyError KeyboardInterrupt LookupError MemoryError
    NameError NotImplementedError OSError OverflowError RuntimeError StopAsyncIteration
    StopIteration SyntaxError SystemExit TypeError UnicodeError ValueError ZeroDivisionError
"""
_BUILTINS = {name: getattr(builtins, name) for name in _BUILTIN_NAMES.split()}
_ONLY_ON_THE_CHIP = "builtins cryptolib deflate dht ds18x20 framebuf onewire platform vfs"
_SEARCH_PATH = ("", "lib/")


class Loader:
    """Code is compiled under its file's real name, for debuggers, tracebacks and coverage."""

    def __init__(
        self,
        sources: Mapping[str, bytes],
        files: Mapping[str, Path],
        stand_ins: Mapping[str, Callable[[], object]],
        extra_builtins: Mapping[str, object],
    ) -> None:
        self.modules: dict[str, object] = {}
        self.file_names: set[str] = set()
        self._sources = sources
        self._files = files
        self._stand_ins = stand_ins
        self._builtins = _BUILTINS | types.BUILTINS | {**extra_builtins, "__import__": self._import}

    def run_main(self) -> None:
        self._execute("__main__", MAIN_FILE)

    def run_line(self, line: bytes) -> None:
        """As typed at the REPL, among main.py's names."""
        exec(compiled("<stdin>", line), vars(self.modules["__main__"]))

    def _import(
        self,
        name: str,
        importer: dict[str, Any] | None = None,
        _locals: object = None,
        fromlist: Sequence[str] | None = None,
        level: int = 0,
    ) -> object:
        if fromlist == []:  # CPython's own C code, as when breakpoint() loads pdb
            return builtins.__import__(name)
        if level and importer:
            name = resolve_name("." * level + name, importer["__package__"])
        module = self._load(name)
        for member in fromlist or ():
            if member != "*" and not hasattr(module, member) and self._find(f"{name}.{member}"):
                self._load(f"{name}.{member}")
        return module if fromlist else self.modules[name.partition(".")[0]]

    def _load(self, name: str) -> object:
        if name not in self.modules:
            package, _, member = name.rpartition(".")
            parent = self._load(package) if package else None
            if name in self.modules:  # its package has just imported it
                return self.modules[name]
            if path := self._find(name):
                self._execute(name, path)
            elif name in self._stand_ins:
                self.modules[name] = self._stand_ins[name]()
            elif name.startswith("u") and name[1:] in self._stand_ins:  # as in `utime`
                self.modules[name] = self._load(name[1:])
            elif name == "_thread":
                refuse("the second core, on which _thread runs", NO_SECOND_CORE)
            elif name in _ONLY_ON_THE_CHIP.split():
                refuse(f"the module {name}")
            else:
                raise ImportError(f"no module named '{name}'")
            if parent:
                setattr(parent, member, self.modules[name])
        return self.modules[name]

    def _find(self, name: str) -> str | None:
        for folder in _SEARCH_PATH:
            stem = folder + name.replace(".", "/")
            if f"{stem}.py" in self._sources:
                return f"{stem}.py"
            if any(path.startswith(f"{stem}/") for path in self._sources):
                return f"{stem}/__init__.py"  # which a package may lack
        return None

    def _execute(self, name: str, path: str) -> None:
        file_name = str(self._files.get(path, path))
        self.file_names.add(file_name)
        module = self.modules[name] = ModuleType(name)
        package = name if path.endswith("/__init__.py") else name.rpartition(".")[0]
        vars(module).update(__builtins__=self._builtins, __file__=file_name, __package__=package)
        try:
            exec(compiled(file_name, self._sources.get(path, b"")), vars(module))
        except ImportError:
            if path != MAIN_FILE:
                del self.modules[name]  # or a second try would seem to succeed
            raise
