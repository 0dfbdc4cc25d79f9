"""Trains and zendo: each example is a small structure of its own, and a rule asks for parts of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from random import Random

from benchmarks.ilp_tasks.family import Kind, Labelled, Pred, World, atom


@dataclass(frozen=True)
class Part:
    """A car, a load or a piece. `links` are a car's loads, or the pieces that a piece touches."""

    name: str
    traits: frozenset[str]
    links: list["Part"]

    def has(self, *traits: str) -> bool:
        return self.traits.issuperset(traits)

    def linked_to(self, *traits: str) -> bool:
        return any(other.has(*traits) for other in self.links)


Traits = Mapping[str, Sequence[Sequence[str]]]  # for each type of part, the groups of which it has one trait each
Rule = Callable[[Sequence[Part]], bool]
Maker = Callable[[str, str], Part]

TRAIN: Traits = {
    "car": [["short", "long"], ["roof_open", "roof_flat", "roof_arched"], ["two_wheels", "three_wheels"]],
    "load": [["circle", "triangle", "rectangle", "hexagon"], ["light", "heavy"]],
}
ZENDO: Traits = {"piece": [["red", "green", "blue"], ["small", "medium", "large"], ["upright", "flat", "tilted"]]}


def _train(rng: Random, name: str, make: Maker) -> list[Part]:
    cars = [make(f"{name}_c{number}", "car") for number in range(rng.randint(2, 5))]
    for car in cars:
        car.links.extend(make(f"{car.name}_l{number}", "load") for number in range(rng.randint(0, 2)))
    return cars


def _structure(rng: Random, name: str, make: Maker) -> list[Part]:
    pieces = [make(f"{name}_p{number}", "piece") for number in range(rng.randint(2, 6))]
    for number, piece in enumerate(pieces[1:], start=1):
        if rng.random() < 0.6:
            other = rng.choice(pieces[:number])
            piece.links.append(other)
            other.links.append(piece)
    return pieces


@dataclass(frozen=True)
class Setting:
    family: str
    head: Pred
    holds: Pred
    link: Pred
    traits: Traits
    parts: Callable[[Random, str, Maker], list[Part]]

    def kind(self, name: str, rule: Rule, *solution: str) -> Kind:
        return Kind(name, self.family, lambda rng, spare: self._world(rng, spare, rule, solution), examples=50)

    def _world(self, marks: Random, irrelevant: int, rule: Rule, solution: Sequence[str]) -> World:
        spare = {f"marked_{n}": list(self.traits)[n % len(self.traits)] for n in range(irrelevant)}
        facts: list[str] = []
        numbers = count()

        def draw(rng: Random) -> Labelled:
            def make(name: str, sort: str) -> Part:
                traits = [rng.choice(group) for group in self.traits[sort]]
                traits += [trait for trait, of in spare.items() if of == sort and marks.random() < 0.4]
                facts.extend(atom(trait, name) for trait in traits)
                return Part(name, frozenset(traits), [])

            name = f"s{next(numbers)}"
            parts = self.parts(rng, name, make)
            facts.extend(atom(self.holds.name, name, part.name) for part in parts)
            facts.extend(atom(self.link.name, part.name, other.name) for part in parts for other in part.links)
            return atom(self.head.name, name), rule(parts)

        sorts = {trait: sort for sort, groups in self.traits.items() for group in groups for trait in group} | spare
        body = [self.holds, self.link, *(Pred(trait, f"+{sort}") for trait, sort in sorts.items())]
        return World(self.head, body, draw, "\n".join(solution), facts)


TRAINS = Setting(
    "trains", Pred("east", "+train"), Pred("has_car", "+train -car"), Pred("has_load", "+car -load"), TRAIN, _train
)
KOANS = Setting(
    "zendo",
    Pred("zendo", "+scene"),
    Pred("piece", "+scene -piece"),
    Pred("touches", "+piece -piece"),
    ZENDO,
    _structure,
)


def _some(parts: Sequence[Part], *traits: str) -> bool:
    return any(part.has(*traits) for part in parts)


def _pair(parts: Sequence[Part], trait: str, *others: str) -> bool:
    return any(part.has(trait) and part.linked_to(*others) for part in parts)


KINDS = [
    TRAINS.kind(
        "trains_one_car",
        lambda cars: _some(cars, "short", "roof_flat"),
        "east(A) :- has_car(A,B), short(B), roof_flat(B).",
    ),
    TRAINS.kind(
        "trains_two_cars",
        lambda cars: _pair(cars, "long", "triangle") and _some(cars, "roof_arched"),
        "east(A) :- has_car(A,B), long(B), has_load(B,C), triangle(C), has_car(A,D), roof_arched(D).",
    ),
    TRAINS.kind(
        "trains_two_rules",
        lambda cars: _pair(cars, "three_wheels", "circle", "heavy") or _some(cars, "long", "roof_open", "two_wheels"),
        "east(A) :- has_car(A,B), three_wheels(B), has_load(B,C), circle(C), heavy(C).",
        "east(A) :- has_car(A,B), long(B), roof_open(B), two_wheels(B).",
    ),
    KOANS.kind(
        "zendo_touching",
        lambda pieces: _pair(pieces, "red", "small", "upright"),
        "zendo(A) :- piece(A,B), red(B), touches(B,C), small(C), upright(C).",
    ),
    KOANS.kind(
        "zendo_two_rules",
        lambda pieces: (
            _pair(pieces, "blue", "large", "flat")
            or (_some(pieces, "green", "tilted") and _some(pieces, "red", "small"))
        ),
        "zendo(A) :- piece(A,B), blue(B), touches(B,C), large(C), flat(C).",
        "zendo(A) :- piece(A,B), green(B), tilted(B), piece(A,C), red(C), small(C).",
    ),
]
