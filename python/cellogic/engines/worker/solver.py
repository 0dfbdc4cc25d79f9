"""clingo inside this process."""

import threading
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import clingo

from cellogic.engines.terms import Term


def run(
    files: list[str],
    rules: str,
    instance: str,
    arguments: list[str],
    all_models: bool,
    *,
    reply: Callable[[str, object], None],
    stop: threading.Event,
) -> tuple[str, object]:
    """Report each model through `reply`, and return the last reply. Grounding cannot be stopped, only killed."""
    errors: list[str] = []

    def log(code: clingo.MessageCode, message: str) -> None:
        if code == clingo.MessageCode.RuntimeError:
            errors.append(message)

    @cache
    def value(symbol: clingo.Symbol) -> Any:
        kind = symbol.type
        if kind == clingo.SymbolType.Number:
            return symbol.number
        if kind == clingo.SymbolType.String:
            return symbol.string
        if kind != clingo.SymbolType.Function:
            return Term(str(symbol))
        name, parts = symbol.name, tuple(map(value, symbol.arguments))
        return Term(f"-{name}" if symbol.negative else name, *parts) if name else parts

    def on_model(model: clingo.Model) -> None:
        reply("model", (tuple(map(value, sorted(model.symbols(shown=True)))), tuple(model.cost)))

    try:
        control = clingo.Control([*arguments, *(["--models=0", "--opt-mode=optN"] if all_models else [])], logger=log)
        for file in files:
            control.load(file)
        control.add(rules)
        control.add(instance)
        control.ground([("base", [])])
        with control.solve(on_model=on_model, async_=True) as search:
            while not search.wait(0.02):
                if stop.is_set():
                    search.cancel()
                    return "stopped", ""
            return "solved", bool(search.get().exhausted)
    except MemoryError:
        return "memory", ""
    except RuntimeError as error:
        message = " ".join((errors[0] if errors else str(error)).split())
        if rules and message.startswith("<block>:"):
            return "bad_input", "ASP rules, line " + message.removeprefix("<block>:")
        return "error", f"clingo: {message}"


def answer_prolog(request: str) -> str:
    """Solve for support/clingo.pl, which describes the request and the reply."""
    seconds, arguments, program = request.split("\n", 2)
    errors: list[str] = []
    last: list[Sequence[clingo.Symbol]] = []

    def keep(model: clingo.Model) -> None:
        last[:] = [model.symbols(shown=True)]

    try:
        control = clingo.Control([*arguments.split(), "--warn=none"], logger=lambda _, message: errors.append(message))
        control.add(program)
        control.ground([("base", [])])
        with control.solve(on_model=keep, async_=True) as search:
            if not search.wait(float(seconds)):
                search.cancel()
            exhausted = search.get().exhausted
    except RuntimeError as error:
        return f"error\n{errors[0] if errors else error}"
    return "\n".join(["exhausted" if exhausted else "found", *map(str, last[0])]) if last else "none"
