"""SWI-Prolog inside this process, through janus or pyswip. Only text crosses, so both give the same results."""

import ctypes
import os
import re
import signal
import subprocess
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from cellogic.engines.installation import prolog_root
from cellogic.engines.terms import atom

Emit = Callable[[str, str], None]
_JANUS_NEEDS = 90112
_MAIN_THREAD = 1


class Bridge(ABC):
    def __init__(self, library: ctypes.CDLL) -> None:
        self._library = library
        self._thread = threading.get_ident()
        signal.signal(signal.SIGUSR1, lambda *_: None)

    @abstractmethod
    def serve(self, request: str, bulk: str) -> None:
        """Call serve/2."""

    def interrupt(self) -> None:
        """From another thread, make Prolog run its handler for SIGINT at the next safe point."""
        self._library.PL_thread_raise(_MAIN_THREAD, int(signal.SIGINT))
        signal.pthread_kill(self._thread, signal.SIGUSR1)  # wakes it from sleep/1


def _solve(request: str) -> str:
    from cellogic.engines.worker.solver import answer_prolog

    return answer_prolog(request)


def _start_goal() -> str:
    server = atom(str(prolog_root() / "cellogic" / "bridge" / "serve.pl"))
    root = atom(str(prolog_root()))
    return f"use_module({server}, []), cellogic_serve:start({root}, user:cellogic_emit, user:cellogic_solve)"


class _Janus(Bridge):
    def __init__(self, library: ctypes.CDLL, emit: Emit) -> None:
        super().__init__(library)
        import janus_swi

        callback = sys.modules["cellogic_callback"] = ModuleType("cellogic_callback")
        vars(callback).update(emit=emit, solve=_solve)
        self._passed = 0  # characters
        self._call = janus_swi.cmd
        self._query = janus_swi.query_once
        self._query("assertz((cellogic_emit(_Kind, _Text) :- janus:py_call(cellogic_callback:emit(_Kind, _Text), _)))")
        self._query("assertz((cellogic_solve(_In, _Out) :- janus:py_call(cellogic_callback:solve(_In), _Out)))")
        self._query(_start_goal())

    def serve(self, request: str, bulk: str) -> None:
        self._call("cellogic_serve", "serve", request, bulk)
        self._passed += len(request) + len(bulk)
        if self._passed > 32_000_000:
            self._passed = 0
            self._call("system", "garbage_collect_atoms")  # janus passes text as atoms, collected by number alone


class _Pyswip(Bridge):
    """pyswip starts Prolog. Its conversions cut text at NUL and cache every string, so text goes by the C API."""

    _UTF8 = 0x100000  # REP_UTF8
    _ATOM_OR_STRING = 0x3  # CVT_ATOM | CVT_STRING
    _QUIETLY = 0x4 | 0x8  # PL_Q_NODEBUG | PL_Q_CATCH_EXCEPTION

    def __init__(self, library: ctypes.CDLL, emit: Emit) -> None:
        super().__init__(library)
        from pyswip import Prolog, core

        self._core = core
        handle, pointer = ctypes.c_size_t, ctypes.c_void_p
        library.PL_put_chars.argtypes = [handle, ctypes.c_int, ctypes.c_size_t, ctypes.c_char_p]
        library.PL_unify_chars.argtypes = library.PL_put_chars.argtypes
        library.PL_get_nchars.argtypes = [handle, pointer, pointer, ctypes.c_uint]

        def emit_terms(kind: int, text: int) -> int:
            emit(self._text(kind), self._text(text))
            return 1

        def solve_terms(request: int, reply: int) -> int:
            text = _solve(self._text(request)).encode()
            return int(library.PL_unify_chars(reply, core.PL_STRING | self._UTF8, len(text), text))

        predicate = ctypes.CFUNCTYPE(handle, handle, handle)
        self._callbacks = {b"cellogic_emit": predicate(emit_terms), b"cellogic_solve": predicate(solve_terms)}
        for name, callback in self._callbacks.items():
            library.PL_register_foreign_in_module(b"user", name, 2, callback, 0)
        list(Prolog.query(_start_goal()))
        self._serve: Any = core.PL_predicate("serve", 2, "cellogic_serve")

    def _text(self, term: int) -> str:
        size, start = ctypes.c_size_t(), ctypes.c_void_p()
        self._library.PL_get_nchars(term, ctypes.byref(size), ctypes.byref(start), self._ATOM_OR_STRING | self._UTF8)
        return ctypes.string_at(start, size.value).decode(errors="replace")

    def serve(self, request: str, bulk: str) -> None:
        core = self._core
        frame = core.PL_open_foreign_frame()
        arguments = core.PL_new_term_refs(2)
        for position, text in enumerate((request.encode(), bulk.encode())):
            if not self._library.PL_put_chars(arguments + position, core.PL_STRING | self._UTF8, len(text), text):
                raise MemoryError
        query = core.PL_open_query(None, self._QUIETLY, self._serve, arguments)
        if not core.PL_next_solution(query):
            raise RuntimeError("Prolog was aborted.")
        core.PL_close_query(query)
        core.PL_discard_foreign_frame(frame)


def open_bridge(swipl: str, name: str, emit: Emit) -> tuple[Bridge, dict[str, str]]:
    """Start this SWI-Prolog and no other, on the named bridge or else the best that fits."""
    os.environ.pop("SWI_HOME_DIR", None)  # it may be another installation's
    dump = subprocess.run([swipl, "--dump-runtime-variables"], capture_output=True, text=True, check=True).stdout
    variables = dict(re.findall(r'^(\w+)="(.*)";$', dump, re.MULTILINE))
    if not variables.get("PLLIBSWIPL"):
        raise RuntimeError("it names no shared library. Install SWI-Prolog 9 or later.")
    number, library_path = int(variables["PLVERSION"]), variables["PLLIBSWIPL"]
    version = f"{number // 10000}.{number // 100 % 100}.{number % 100}"
    fits = name != "pyswip" and _janus_fits(number)
    if name == "janus" and not fits:
        raise RuntimeError(
            f"CELLOGIC_BRIDGE is janus, but no janus-swi is installed that fits version {version}. "
            "It needs 9.1.12 or later. Unset CELLOGIC_BRIDGE to use pyswip."
        )
    os.environ.update(SWI_HOME_DIR=variables["PLBASE"], LIBSWIPL_PATH=library_path)
    library = ctypes.CDLL(library_path, ctypes.RTLD_GLOBAL)
    try:
        with _without_personal_settings():
            bridge = _Janus(library, emit) if fits else _Pyswip(library, emit)
    except Exception:
        if fits and not name:
            os._exit(1)  # Prolog cannot be started twice in a process; the caller starts one with pyswip
        raise
    return bridge, {"swi-prolog": version, "bridge": "janus" if fits else "pyswip"}


@contextmanager
def _without_personal_settings() -> Iterator[None]:
    """Both bridges fix Prolog's command line, so this is how a user's init.pl and packs are kept out."""
    before = dict(os.environ)
    os.environ.update(dict.fromkeys(["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"], os.devnull))
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


def _janus_fits(version: int) -> bool:
    """Whether janus is installed, and linked to this major version of libswipl."""
    spec = find_spec("janus_swi")
    if version < _JANUS_NEEDS or not spec or not spec.origin:
        return False
    linked = re.compile(rb"libswipl\.(?:so\.)?%d\b" % (version // 10000))
    return any(linked.search(binary.read_bytes()) for binary in Path(spec.origin).parent.glob("_swipl*"))
