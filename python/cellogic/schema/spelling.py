"""How two columns of keys are made comparable, in Arrow and in SQL alike."""

from dataclasses import dataclass
from functools import reduce
from typing import Any, Protocol

import pyarrow as pa
import pyarrow.compute as pc

from cellogic.engines import Term


class Step(Protocol):
    """One rewriting of a key's text. `str` gives it in English."""

    @property
    def term(self) -> object: ...

    def texts(self, keys: Any) -> Any: ...

    def sql(self, key: str) -> str: ...


@dataclass(frozen=True)
class Ignoring:
    """Lower case, without some characters."""

    term: str
    what: str
    characters: str
    zeros: bool = False

    def texts(self, keys: Any) -> Any:
        keys = pc.utf8_lower(keys)
        held = keys.buffers()[2]
        content = held.to_pybytes() if held else b""
        for character in self.characters:
            if character.encode() in content:  # far quicker than a replacement that finds nothing
                keys = pc.replace_substring(keys, character, "")
        keys = pc.if_else(pc.equal(keys, ""), None, keys)
        return pc.utf8_ltrim(keys, "0") if self.zeros else keys

    def sql(self, key: str) -> str:
        bare = reduce(lambda text, character: f"REPLACE({text}, '{character}', '')", self.characters, f"LOWER({key})")
        return f"LTRIM(NULLIF({bare}, ''), '0')" if self.zeros else f"NULLIF({bare}, '')"

    def __str__(self) -> str:
        return f"ignoring {self.what}"


_SPACES, _SEPARATORS = " \t\u00a0", "-_./()"
CASE = Ignoring("ignore_case", "case and spacing", _SPACES)
SEPARATORS = Ignoring("ignore_separators", "case, spacing and separators", _SPACES + _SEPARATORS)
ZEROS = Ignoring("ignore_zeros", "case, spacing and leading zeros", _SPACES, zeros=True)
LOOSENINGS = {step.term: step for step in (CASE, ZEROS, SEPARATORS)}  # the mildest first

Steps = tuple[Step, ...]

SPELLING_GRAMMAR: dict[str, list[object]] = {
    "<spelling>": [Term("spelling", ["<step>"], ["<step>"])],
    "<step>": [*LOOSENINGS],
}


@dataclass(frozen=True)
class Spelling:
    """The steps that each side's keys go through before they are compared. With none, they must be equal."""

    left: Steps = ()
    right: Steps = ()

    def __bool__(self) -> bool:
        return bool(self.left or self.right)

    @property
    def flipped(self) -> "Spelling":
        return Spelling(self.right, self.left)

    @property
    def term(self) -> Term:
        return Term("spelling", [step.term for step in self.left], [step.term for step in self.right])

    def sql(self, left: str, right: str) -> tuple[str, str]:
        """The two expressions to compare, from those of the two columns. SQLite and DuckDB both run them."""
        return _sql(self.left, left), _sql(self.right, right)

    def __str__(self) -> str:
        own = [f"the left {step}" for step in self.left if step not in self.right]
        own += [f"the right {step}" for step in self.right if step not in self.left]
        return ", ".join([*own, *(str(step) for step in self.left if step in self.right)]) or "as written"


def respelled(keys: Any, steps: Steps) -> Any:
    """An Arrow array of keys, after the steps."""
    return reduce(lambda texts, step: step.texts(texts), steps, keys.cast(pa.large_string())) if steps else keys


def _sql(steps: Steps, key: str) -> str:
    return reduce(lambda text, step: step.sql(text), steps, f"CAST({key} AS TEXT)") if steps else key
