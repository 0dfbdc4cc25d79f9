"""Texts as lists of characters."""

from collections.abc import Callable, Sequence
from random import Random
from string import ascii_lowercase, digits

from benchmarks.ilp_tasks.family import Kind, Labelled, Pred, World, atom, library

LIBRARY = library(
    {
        "head": ("+text -char", "head([H|_],H)."),
        "tail": ("+text -text", "tail([_|T],T)."),
        "empty": ("-text", "empty([])."),
        "cons": ("+char +text -text", "cons(H,T,[H|T])."),
        "to_upper": ("+char -char", "to_upper(A,B) :- atom(A), upcase_atom(A,B)."),
        "is_letter": ("+char", "is_letter(A) :- atom(A), char_type(A,alpha), \\+ char_type(A,digit)."),
        "is_digit": ("+char", "is_digit(A) :- atom(A), char_type(A,digit)."),
        "is_space": ("+char", "is_space(' ')."),
        "is_at": ("+char", "is_at(@)."),
    }
)


def _word(rng: Random, letters: str = ascii_lowercase) -> str:
    return "".join(rng.choices(letters, k=rng.randint(2, 7)))


def _chars(text: str) -> list[str]:
    return [f"'{char}'" for char in text]


def _kind(name: str, source: Callable[[Random], str], answer: Callable[[str], str], solution: Sequence[str]) -> Kind:
    def draw(rng: Random) -> Labelled:
        text = source(rng)
        right, cut = answer(text), rng.randrange(1, len(text))
        near = [text, text[cut:], text[:cut], right[1:], right[:-1], right[:cut] + text[cut:], answer(source(rng))]
        output = right if rng.random() < 0.5 else rng.choice(near)
        return atom("f", _chars(text), _chars(output)), output == right

    def build(rng: Random, irrelevant: int) -> World:
        spare = [
            Pred(f"among_{number}", "+char", "\n".join(f"among_{number}({c})." for c in rng.sample(ascii_lowercase, 4)))
            for number in range(irrelevant)
        ]
        body = [*LIBRARY.values(), *spare]
        return World(Pred("f", "+text -text"), body, draw, "\n".join(solution), settings=["enable_recursion"])

    return Kind(name, "strings", build)


def _address(rng: Random) -> str:
    return f"{_word(rng, ascii_lowercase + digits)}@{_word(rng)}.{rng.choice(['org', 'example'])}"


KINDS = [
    _kind(
        "capitalize",
        _word,
        str.capitalize,
        ["f(A,B) :- head(A,C), to_upper(C,D), tail(A,E), cons(D,E,B)."],
    ),
    _kind(
        "uppercase",
        _word,
        str.upper,
        ["f(A,B) :- empty(A), empty(B).", "f(A,B) :- head(A,C), to_upper(C,D), tail(A,E), f(E,F), cons(D,F,B)."],
    ),
    _kind(
        "domain",
        _address,
        lambda text: text.partition("@")[2],
        ["f(A,B) :- head(A,C), is_at(C), tail(A,B).", "f(A,B) :- tail(A,C), f(C,B)."],
    ),
    _kind(
        "username",
        _address,
        lambda text: text.partition("@")[0],
        ["f(A,B) :- head(A,C), is_at(C), empty(B).", "f(A,B) :- head(A,C), tail(A,D), f(D,E), cons(C,E,B)."],
    ),
]
