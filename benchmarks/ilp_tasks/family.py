"""What the families of tasks share: how one is declared, and the text of atoms and of a bias."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

Value = int | str | Sequence["Value"]
Labelled = tuple[str, bool]  # an atom, and whether it is a positive example


@dataclass(frozen=True)
class Pred:
    """A predicate of the bias. `modes` reads as in `+list -element`: a direction and a type for each argument."""

    name: str
    modes: str
    source: str = ""  # its clauses, unless it is a table that the world fills

    @property
    def arity(self) -> int:
        return len(self.modes.split())


@dataclass
class World:
    """One task's background, and a source of examples.

    `draw` may add to `facts`, as when each example is a new train. It may repeat itself.
    """

    head: Pred
    body: Sequence[Pred]
    draw: Callable[[Random], Labelled]
    solution: str  # a program that is right on every example, in the bias's language
    facts: list[str] = field(default_factory=list)
    settings: Sequence[str] = ()


@dataclass(frozen=True)
class Kind:
    """A kind of task. `build` takes the number of irrelevant predicates to add."""

    name: str
    family: str
    build: Callable[[Random, int], World]
    examples: int = 10  # of each sign, unless the caller says otherwise


def term(value: Value) -> str:
    """A string is Prolog text already, and any other sequence a list."""
    return str(value) if isinstance(value, int | str) else f"[{','.join(map(term, value))}]"


def atom(name: str, *arguments: Value) -> str:
    return f"{name}({','.join(map(term, arguments))})"


def table(name: str, rows: Iterable[Sequence[Value]]) -> list[str]:
    return [atom(name, *row) for row in rows]


def library(entries: Mapping[str, tuple[str, str]]) -> dict[str, Pred]:
    return {name: Pred(name, modes, source) for name, (modes, source) in entries.items()}


def bias_text(world: World, *, types: bool, directions: bool) -> str:
    def row(words: Iterable[str]) -> str:
        items = list(words)
        return f"({','.join(items)}{',' if len(items) == 1 else ''})"

    lines = [f"{setting}." for setting in world.settings]
    for pred in (world.head, *world.body):
        modes = pred.modes.split()
        lines.append(f"{'head' if pred is world.head else 'body'}_pred({pred.name},{pred.arity}).")
        if types:
            lines.append(f"type({pred.name},{row(mode[1:] for mode in modes)}).")
        if directions:
            lines.append(f"direction({pred.name},{row('in' if mode[0] == '+' else 'out' for mode in modes)}).")
    return "\n".join(lines) + "\n"
