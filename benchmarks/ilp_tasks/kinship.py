"""A family of several generations, in which only mothers and fathers are known."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from random import Random

from benchmarks.ilp_tasks.family import Kind, Labelled, Pred, World, atom, table

GENERATIONS, PER_GENERATION = 6, 30
PAIR = "+person -person"
Parents = dict[str, tuple[str, str]]


def _family(rng: Random) -> tuple[list[str], Parents]:
    """In each generation the first half are women."""
    rows = [[f"p{generation}_{n}" for n in range(PER_GENERATION)] for generation in range(GENERATIONS)]
    half = PER_GENERATION // 2
    parents = {
        child: (rng.choice(elders[:half]), rng.choice(elders[half:]))
        for elders, children in pairwise(rows)
        for child in children
    }
    return [person for row in rows for person in row], parents


def _above(parents: Parents, person: str, generations: int) -> list[str]:
    found = [person]
    for _ in range(generations):
        found = [parent for each in found for parent in parents.get(each, ())]
    return found


def _kind(name: str, counts: Callable[[int], bool], solution: Sequence[str], settings: Sequence[str]) -> Kind:
    """The target holds of those who are a number of generations above, if that number `counts`."""

    def build(rng: Random, irrelevant: int) -> World:
        people, parents = _family(rng)
        facts = table("mother", [(mother, child) for child, (mother, _) in parents.items()])
        facts += table("father", [(father, child) for child, (_, father) in parents.items()])
        spare = [f"knows_{number}" for number in range(irrelevant)]
        for pred in spare:
            facts += table(pred, [sorted(rng.sample(people, 2)) for _ in people])

        def draw(rng: Random) -> Labelled:
            person = rng.choice(people)
            elders = _above(parents, person, rng.randint(1, GENERATIONS - 1))
            other = rng.choice(elders if elders and rng.random() < 0.7 else people)
            holds = any(other in _above(parents, person, n) for n in range(1, GENERATIONS) if counts(n))
            return atom(name, other, person), holds

        body = [Pred(pred, PAIR) for pred in ("mother", "father", *spare)]
        return World(Pred(name, PAIR), body, draw, "\n".join(solution), facts, settings)

    return Kind(name, "kinship", build, examples=20)


PARENT = ["parent(A,B) :- mother(A,B).", "parent(A,B) :- father(A,B)."]
INVENTING = ["enable_pi", "max_clauses(3)"]  # a learner whose default is two clauses could not state the answer
KINDS = [
    _kind("grandparent", lambda n: n == 2, ["grandparent(A,B) :- parent(A,C), parent(C,B).", *PARENT], INVENTING),
    _kind(
        "great_grandparent",
        lambda n: n == 3,
        ["great_grandparent(A,B) :- parent(A,C), parent(C,D), parent(D,B).", *PARENT],
        INVENTING,
    ),
    _kind(
        "ancestor",
        lambda n: True,
        [
            "ancestor(A,B) :- mother(A,B).",
            "ancestor(A,B) :- father(A,B).",
            "ancestor(A,B) :- mother(A,C), ancestor(C,B).",
            "ancestor(A,B) :- father(A,C), ancestor(C,B).",
        ],
        ["enable_recursion", "max_clauses(4)"],
    ),
]
