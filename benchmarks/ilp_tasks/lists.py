"""List programs. The background is code, and half the negative examples are near misses."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from random import Random

from benchmarks.ilp_tasks.family import Kind, Labelled, Pred, World, atom, library

LONGEST, LARGEST = 20, 99
Draw = Callable[[Random], Labelled]

LIBRARY = library(
    {
        "head": ("+list -element", "head([H|_],H)."),
        "tail": ("+list -list", "tail([_|T],T)."),
        "empty": ("-list", "empty([])."),
        "element": ("+list -element", "element([X|_],X).\nelement([_|T],X) :- element(T,X)."),
        "geq": ("+element +element", "geq(A,B) :- integer(A), integer(B), A >= B."),
        "increment": ("+element -element", "increment(A,B) :- succ(A,B)."),
        "decrement": ("+element -element", "decrement(A,B) :- succ(B,A)."),
        "even": ("+element", "even(A) :- integer(A), A mod 2 =:= 0."),
        "odd": ("+element", "odd(A) :- integer(A), A mod 2 =:= 1."),
        "zero": ("-element", "zero(0)."),
        "one": ("-element", "one(1)."),
        "sum": ("+element +element -element", "sum(A,B,C) :- C is A + B."),
        "cons": ("+element +list -list", "cons(H,T,[H|T])."),
        "append": ("+list +element -list", "append([],X,[X]).\nappend([H|T],X,[H|R]) :- append(T,X,R)."),
        "is_6": ("-element", "is_6(6)."),
        "is_9": ("-element", "is_9(9)."),
    }
)
USUAL = "head tail empty element geq increment decrement even odd zero one"


def numbers(rng: Random, shortest: int = 1, least: int = 0) -> list[int]:
    return [rng.randint(least, LARGEST) for _ in range(rng.randint(shortest, LONGEST))]


def _wrong(rng: Random, answer: int | list[int], items: list[int]) -> int | list[int]:
    if isinstance(answer, int):
        return rng.choice([max(0, answer + rng.choice([-2, -1, 1, 2])), rng.choice(items), rng.randint(0, LARGEST)])
    cut = rng.randrange(len(items))
    near = [answer[1:], answer[:-1], items, items[cut:], items[:cut], sorted([*answer, items[cut]], key=items.index)]
    return rng.choice(near) if rng.random() < 0.6 else numbers(rng)


def function(answer: Callable[[list[int]], int | list[int]], source: Callable[[Random], list[int]] = numbers) -> Draw:
    def draw(rng: Random) -> Labelled:
        items = source(rng)
        right = answer(items)
        output = right if rng.random() < 0.5 else _wrong(rng, right, items)
        return atom("f", items, output), output == right

    return draw


def _dropk(rng: Random) -> Labelled:
    items = numbers(rng, 2)
    count = rng.randint(1, len(items))
    others = [items[rng.randint(0, len(items)) :], _wrong(rng, items[count:], items)]
    output = items[count:] if rng.random() < 0.5 else rng.choice(others)
    return atom("f", items, count, output), output == items[count:]


def _sorted(rng: Random) -> Labelled:
    items = sorted(numbers(rng))
    if rng.random() < 0.5:
        items.insert(rng.randrange(len(items)), rng.randint(0, LARGEST))
    return atom("f", items), all(a <= b for a, b in pairwise(items))


def _with_duplicate(rng: Random) -> list[int]:
    items = rng.sample(range(LARGEST), rng.randint(2, LONGEST))
    items.insert(rng.randint(0, len(items)), rng.choice(items))
    return items


def _member(rng: Random) -> Labelled:
    items = numbers(rng)
    value = rng.choice(items) if rng.random() < 0.5 else rng.randint(0, LARGEST)
    return atom("f", items, value), value in items


def _all_even(rng: Random) -> Labelled:
    items = [item // 2 * 2 for item in numbers(rng)]
    if rng.random() < 0.5:
        items[rng.randrange(len(items))] += 1
    return atom("f", items), all(item % 2 == 0 for item in items)


def _contains(rng: Random) -> Labelled:
    items = numbers(rng, least=10)
    items[rng.randrange(len(items))] = rng.choice([6, 9, 6, 9, 5, 7, 8, 10])
    return atom("f", items), 6 in items or 9 in items


def _distinct(rng: Random) -> list[int]:
    return rng.sample(range(LARGEST), rng.randint(1, LONGEST))


def _irrelevant(rng: Random, count: int) -> list[Pred]:
    """Tests, functions and constants that no task needs, in turn."""
    shapes = [
        ("multiple", "+element", "{name}(A) :- integer(A), A mod {k} =:= 0."),
        ("plus", "+element -element", "{name}(A,B) :- B is A + {k}."),
        ("longer", "+list", "{name}(A) :- is_list(A), length(A,N), N > {k}."),
        ("constant", "-element", "{name}({k}0)."),
    ]
    preds = []
    for number in range(count):
        stem, modes, source = shapes[number % len(shapes)]
        name = f"{stem}_{number}"
        preds.append(Pred(name, modes, source.format(name=name, k=rng.randint(3, 9))))
    return preds


def _kind(name: str, head: str, draw: Draw, solution: Sequence[str], body: str = USUAL) -> Kind:
    def build(rng: Random, irrelevant: int) -> World:
        preds = [*(LIBRARY[word] for word in body.split()), *_irrelevant(rng, irrelevant)]
        settings = ["enable_recursion", *([f"max_clauses({len(solution)})"] if len(solution) > 2 else [])]
        return World(Pred("f", head), preds, draw, "\n".join(solution), settings=settings)

    return Kind(name, "lists", build)


TO_ELEMENT, TO_LIST = "+list -element", "+list -list"
SKIP = "f(A,B) :- tail(A,C), f(C,B)."
KINDS = [
    _kind("last", TO_ELEMENT, function(lambda items: items[-1]), ["f(A,B) :- tail(A,C), empty(C), head(A,B).", SKIP]),
    _kind(
        "length",
        TO_ELEMENT,
        function(len),
        ["f(A,B) :- empty(A), zero(B).", "f(A,B) :- tail(A,C), f(C,D), increment(D,B)."],
    ),
    _kind(
        "droplast",
        TO_LIST,
        function(lambda items: items[:-1]),
        ["f(A,B) :- tail(A,B), empty(B).", "f(A,B) :- head(A,C), tail(A,D), f(D,E), cons(C,E,B)."],
        f"{USUAL} cons",
    ),
    _kind(
        "dropk",
        "+list +element -list",
        _dropk,
        ["f(A,B,C) :- one(B), tail(A,C).", "f(A,B,C) :- tail(A,D), decrement(B,E), f(D,E,C)."],
        f"{USUAL} cons",
    ),
    _kind(
        "sorted",
        "+list",
        _sorted,
        ["f(A) :- tail(A,B), empty(B).", "f(A) :- head(A,B), tail(A,C), head(C,D), geq(D,B), f(C)."],
    ),
    _kind(
        "finddupl",
        TO_ELEMENT,
        function(lambda items: max(items, key=items.count), _with_duplicate),
        ["f(A,B) :- head(A,B), tail(A,C), element(C,B).", SKIP],
    ),
    _kind(
        "reverse",
        TO_LIST,
        function(lambda items: items[::-1]),
        ["f(A,B) :- empty(A), empty(B).", "f(A,B) :- head(A,C), tail(A,D), f(D,E), append(E,C,B)."],
        f"{USUAL} cons append",
    ),
    _kind(
        "sumlist",
        TO_ELEMENT,
        function(sum),
        ["f(A,B) :- empty(A), zero(B).", "f(A,B) :- head(A,C), tail(A,D), f(D,E), sum(C,E,B)."],
        f"{USUAL} sum",
    ),
    _kind("member", TO_ELEMENT, _member, ["f(A,B) :- head(A,B).", SKIP], USUAL.replace(" element", "")),
    _kind("alleven", "+list", _all_even, ["f(A) :- empty(A).", "f(A) :- head(A,B), even(B), tail(A,C), f(C)."]),
    _kind(
        "contains",
        "+list",
        _contains,
        ["f(A) :- head(A,B), is_6(B).", "f(A) :- head(A,B), is_9(B).", "f(A) :- tail(A,B), f(B)."],
        "head tail empty geq even odd zero one is_6 is_9",
    ),
    _kind(
        "filter",
        TO_LIST,
        function(lambda items: [item for item in items if item % 2 == 0], _distinct),
        [
            "f(A,B) :- empty(A), empty(B).",
            "f(A,B) :- head(A,C), odd(C), tail(A,D), f(D,B).",
            "f(A,B) :- head(A,C), even(C), tail(A,D), f(D,E), cons(C,E,B).",
        ],
        f"{USUAL} cons",
    ),
    _kind(
        "counteven",
        TO_ELEMENT,
        function(lambda items: sum(item % 2 == 0 for item in items)),
        [
            "f(A,B) :- empty(A), zero(B).",
            "f(A,B) :- head(A,C), odd(C), tail(A,D), f(D,B).",
            "f(A,B) :- head(A,C), even(C), tail(A,D), f(D,E), increment(E,B).",
        ],
    ),
]
