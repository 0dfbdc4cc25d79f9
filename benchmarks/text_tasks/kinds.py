"""What the generator is made of: a kind of record, the ways to write it in cells, and the answers to ask of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random
from typing import Generic, TypeVar

Record = TypeVar("Record")
Cells = str | tuple[str, ...]


@dataclass(frozen=True)
class Kind(Generic[Record]):
    name: str
    domain: str  # what a user would give as domain=
    draw: Callable[[Random], Record]
    layouts: Mapping[str, Callable[[Record], Cells]]
    answers: Mapping[str, Callable[[Record], str]]
    fewest_examples: int = 1
    in_sentences: bool = False  # the answer stays the same with other words around the input


def same(text: str) -> str:
    return text


def choose(rng: Random, words: str) -> str:
    return rng.choice(words.split())


def digits(rng: Random, count: int) -> str:
    return str(rng.randrange(10 ** (count - 1), 10**count))


def noun(rng: Random) -> str:
    return choose(
        rng,
        "order invoice garden river budget copper window market harbor ticket engine pencil summer basket planet "
        "report velvet meadow lantern cable stone paper island orange north review silver tower account bridge",
    )


def nouns(rng: Random, fewest: int, most: int) -> list[str]:
    return [noun(rng) for _ in range(rng.randint(fewest, most))]


def ordinal(number: int) -> str:
    return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
