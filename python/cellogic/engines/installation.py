"""Where SWI-Prolog and our own Prolog and ASP files are."""

import os
import shutil
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cellogic.cells.errors import EngineError

_HOW_TO_GET = (
    "Install it with `apt-get install swi-prolog-nox`, `brew install swi-prolog` or "
    "`conda install -c conda-forge swi-prolog`, or set CELLOGIC_SWIPL to its swipl program."
)


class Setup(NamedTuple):
    """What a worker is started with. An empty field means not found, or not forced."""

    swipl: str
    bridge: str


def prolog_root() -> Path:
    """The folder that holds cellogic.pl."""
    return _folder("prolog")


def asp_root() -> Path:
    """The folder of the ASP encodings."""
    return _folder("asp")


@cache
def _folder(name: str) -> Path:
    package = Path(__file__).resolve().parents[1]
    in_wheel = (package / "prolog").is_dir()
    return (package if in_wheel else package.parents[1]) / name


def swipl_path() -> Path:
    """The swipl program: CELLOGIC_SWIPL, else the one installed in this environment, else the one on PATH."""
    if found := current_setup().swipl:
        return Path(found)
    if chosen := os.environ.get("CELLOGIC_SWIPL"):
        raise EngineError(f"CELLOGIC_SWIPL is {chosen!r}, which is not a program. SWI-Prolog is needed. {_HOW_TO_GET}")
    raise EngineError(f"SWI-Prolog was not found. {_HOW_TO_GET}")


def current_setup() -> Setup:
    bridge = os.environ.get("CELLOGIC_BRIDGE", "").strip().lower()
    if bridge not in ("", "janus", "pyswip"):
        raise EngineError(f"CELLOGIC_BRIDGE is {bridge!r}. Set it to janus or pyswip, or leave it unset.")
    swipl = _find_swipl(os.environ.get("CELLOGIC_SWIPL"), sys.prefix, os.environ.get("PATH"))
    if not swipl:
        _find_swipl.cache_clear()  # it may be installed before the next call
    return Setup(swipl, bridge)


@cache
def _find_swipl(chosen: str | None, prefix: str, path: str | None) -> str:
    if chosen:
        found = shutil.which(chosen, path=path)
    else:
        found = shutil.which(Path(prefix, "swipl", "bin", "swipl")) or shutil.which("swipl", path=path)
    return str(Path(found).absolute()) if found else ""
