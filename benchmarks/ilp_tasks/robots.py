"""Plans for a robot on a grid. A state is w(X,Y)."""

from collections.abc import Callable, Sequence
from random import Random

from benchmarks.ilp_tasks.family import Kind, Labelled, Pred, World, atom, library

SIDE = 30
MOVE = "+state -state"
LIBRARY = library(
    {
        "up": (MOVE, f"up(w(X,Y),w(X,Z)) :- Y < {SIDE}, Z is Y + 1."),
        "down": (MOVE, "down(w(X,Y),w(X,Z)) :- Y > 1, Z is Y - 1."),
        "right": (MOVE, f"right(w(X,Y),w(Z,Y)) :- X < {SIDE}, Z is X + 1."),
        "left": (MOVE, "left(w(X,Y),w(Z,Y)) :- X > 1, Z is X - 1."),
        "at_top": ("+state", f"at_top(w(_,{SIDE}))."),
        "at_bottom": ("+state", "at_bottom(w(_,1))."),
        "at_right": ("+state", f"at_right(w({SIDE},_))."),
        "at_left": ("+state", "at_left(w(1,_))."),
    }
)
Place = tuple[int, int]


def _kind(name: str, goal: Callable[[int, int], Place], solution: Sequence[str], settings: Sequence[str]) -> Kind:
    def draw(rng: Random) -> Labelled:
        while True:
            start = rng.randint(1, SIDE - 1), rng.randint(1, SIDE - 1)
            x, y = right = goal(*start)
            short = rng.randint(1, 4)
            near = [(x, y - short), (x - short, y), (x - short, y - short), (x + short, y), (rng.randint(1, SIDE), y)]
            end = right if rng.random() < 0.5 else rng.choice(near)
            if all(1 <= coordinate <= SIDE for coordinate in (*right, *end)):
                return atom("f", atom("w", *start), atom("w", *end)), end == right

    def build(rng: Random, irrelevant: int) -> World:
        spare = [
            Pred(f"in_lane_{number}", "+state", f"in_lane_{number}(w({rng.randint(2, SIDE - 1)},_)).")
            for number in range(irrelevant)
        ]
        return World(Pred("f", MOVE), [*LIBRARY.values(), *spare], draw, "\n".join(solution), settings=settings)

    return Kind(name, "robots", build)


KINDS = [
    _kind(
        "robot_route",
        lambda x, y: (x + 2, y + 3),
        ["f(A,B) :- right(A,C), right(C,D), up(D,E), up(E,F), up(F,B)."],
        ["max_body(6)", "max_vars(7)"],
    ),
    _kind(
        "robot_to_top",
        lambda x, y: (x, SIDE),
        ["f(A,B) :- up(A,B), at_top(B).", "f(A,B) :- up(A,C), f(C,B)."],
        ["enable_recursion"],
    ),
    _kind(
        "robot_stairs",
        lambda x, y: (x + SIDE - y, SIDE),
        ["f(A,B) :- right(A,C), up(C,B), at_top(B).", "f(A,B) :- right(A,C), up(C,D), f(D,B)."],
        ["enable_recursion"],
    ),
    _kind(
        "robot_leaps",
        lambda x, y: (x + 9, y),
        ["f(A,B) :- leap(A,C), leap(C,D), leap(D,B).", "leap(A,B) :- right(A,C), right(C,D), right(D,B)."],
        ["enable_pi", "max_body(3)", "max_vars(4)"],
    ),
]
