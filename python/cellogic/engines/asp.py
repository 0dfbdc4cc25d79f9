"""Asking clingo."""

import numbers
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cellogic.cells.errors import BadInput, EngineError
from cellogic.engines.deadline import Deadline
from cellogic.engines.installation import asp_root
from cellogic.engines.pool import borrowed
from cellogic.engines.process import Crashed, Interrupted
from cellogic.engines.terms import Term, not_unicode

_NAME = re.compile(r"(?!not\Z)_*[a-z][A-Za-z0-9_]*").fullmatch
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_LARGEST = 2**31 - 1
_WHOLE = (int, numbers.Integral)  # the first is quick to test


@dataclass(frozen=True)
class Solution:
    """One answer set."""

    atoms: tuple[Any, ...]  # the shown ones, sorted
    cost: tuple[int, ...]  # most important first; empty if nothing is minimized

    def arguments(self, name: str) -> list[tuple[Any, ...]]:
        """The arguments of each atom of this name."""
        return [atom.args for atom in self.atoms if isinstance(atom, Term) and atom.name == name]


@dataclass(frozen=True)
class Solutions:
    models: tuple[Solution, ...]
    optimal: bool  # no answer set is cheaper than these
    cut_short: bool
    impossible: bool = False  # there is provably none; with no model and no proof, clingo met its --solve-limit

    @property
    def best(self) -> Solution | None:
        return self.models[0] if self.models else None


def solve(
    encodings: Iterable[str | Path],
    facts: Iterable[Term],
    deadline: Deadline,
    *,
    rules: str = "",
    constants: Mapping[str, object] | None = None,
    options: Sequence[str] = (),
    all_models: bool = False,
    on_progress: Callable[[Solution], object] | None = None,
) -> Solutions:
    """Solve the encodings ("cluster/links" is asp/cluster/links.lp; a Path is itself) with these facts and rules.

    The result holds one model, the cheapest where something is minimized, or with `all_models` all that are as
    cheap. `options` are clingo's own. `on_progress` gets each model as it is found.
    """
    if re.search(r"#\s*(include|script)", rules):
        raise BadInput("ASP rules may not use #include or #script.")
    files = [str(name.absolute() if isinstance(name, Path) else asp_root() / f"{name}.lp") for name in encodings]
    instance = "".join([f"{asp_text(fact)}.\n" for fact in facts])
    arguments = [*options, *(f"--const={_name(name)}={asp_text(value)}" for name, value in (constants or {}).items())]
    found: dict[Solution, None] = {}  # clingo finds an optimal model again when it lists them all
    cost: tuple[int, ...] | None = None
    try:
        with borrowed(deadline) as worker:
            worker.request("clingo", files, _checked(rules), instance, arguments, all_models)
            for kind, content in worker.replies(deadline):
                if kind == "model":
                    model = Solution(*content)
                    if cost is None or model.cost < cost:
                        found, cost = {}, model.cost
                    if model.cost == cost and (all_models or not found):
                        found[model] = None
                    if on_progress:
                        on_progress(model)
                elif kind == "solved":
                    is_optimal = bool(found) and (content or not cost)
                    return Solutions(tuple(found), is_optimal, cut_short=False, impossible=content and not found)
                elif kind == "memory":
                    worker.kill()
                    raise Crashed("clingo ran out of memory. Try fewer rows or fewer constraints.")
                elif kind != "stopped":
                    raise (BadInput if kind == "bad_input" else EngineError)(content)
    except Crashed:
        if not found:
            raise
    except KeyboardInterrupt:
        raise Interrupted(next(iter(found), None)) from None
    if not found:
        raise deadline.refusal()
    return Solutions(tuple(found), optimal=False, cut_short=True)


def asp_text(value: object) -> str:
    """A value as an ASP term. Text is always a string; Term("name") is a constant."""
    if isinstance(value, Term):
        return f"{_name(value.name)}({','.join(map(asp_text, value.args))})" if value.args else _name(value.name)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, _WHOLE):
        if abs(number := int(value)) > _LARGEST:
            raise BadInput(f"clingo's integers have 32 bits, and {number:,} does not fit. Scale the numbers down.")
        return str(number)
    if isinstance(value, str):
        return '"' + _checked(value).replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
    if isinstance(value, tuple | list):
        return f"({','.join(map(asp_text, value))}{',' if len(value) == 1 else ''})"
    raise BadInput(f"clingo takes only integers, text, tuples and terms, not {value!r:.60}.")


def _name(name: str) -> str:
    if not _NAME(name):
        raise BadInput(f"{name!r} is not a name in ASP, where names start with a small letter.")
    return name


def _checked(text: str) -> str:
    if "\0" in text:
        raise BadInput(f"clingo cannot take text with a NUL character: {text!r:.60}.")
    if not text.isascii() and (surrogate := _SURROGATE.search(text)):
        raise not_unicode(text, surrogate.start())
    return text
