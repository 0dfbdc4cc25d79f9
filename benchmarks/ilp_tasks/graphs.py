"""A directed graph with colored nodes. It has no cycles, so that plain Prolog can answer every question about it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from benchmarks.ilp_tasks.family import Kind, Labelled, Pred, World, atom, table

NODES, PART = 900, 15  # edges stay within a part, which bounds the number of paths
COLORS = ["red", "green", "blue", "white"]


@dataclass(frozen=True)
class Graph:
    edges: list[list[int]]
    colors: list[str]

    def below(self, node: int, through: Callable[[int], bool] = lambda node: True) -> set[int]:
        """Where the paths from `node` lead whose inner nodes all pass `through`."""
        nearest = self.edges[node]
        return set(nearest).union(*(self.below(other, through) for other in nearest if through(other)))


def _graph(rng: Random) -> Graph:
    edges = []
    for node in range(NODES):
        later = range(node + 1, min(node + 5, (node // PART + 1) * PART))
        edges.append(sorted(rng.sample(later, min(len(later), rng.choice([0, 1, 1, 2, 2])))))
    return Graph(edges, rng.choices(COLORS, k=NODES))


def _kind(name: str, head: str, holds: Callable[..., bool], solution: Sequence[str], settings: Sequence[str]) -> Kind:
    def build(rng: Random, irrelevant: int) -> World:
        graph = _graph(rng)
        facts = table("edge", [(f"n{a}", f"n{b}") for a, others in enumerate(graph.edges) for b in others])
        facts += table("color", [(f"n{node}", color) for node, color in enumerate(graph.colors)])
        facts += [atom(color, color) for color in COLORS]
        spare = [f"marked_{number}" for number in range(irrelevant)]
        for pred in spare:
            facts += table(pred, [(f"n{node}",) for node in range(NODES) if rng.random() < 0.3])

        def draw(rng: Random) -> Labelled:
            nodes = [first := rng.randrange(NODES)]
            if len(head.split()) == 2:
                below = sorted(graph.below(first))
                part = range(first // PART * PART, (first // PART + 1) * PART)
                nodes.append(rng.choice(below if below and rng.random() < 0.6 else part))
            return atom(name, *(f"n{node}" for node in nodes)), holds(graph, *nodes)

        body = [Pred("edge", "+node -node"), Pred("color", "+node -color")]
        body += [*(Pred(color, "+color") for color in COLORS), *(Pred(pred, "+node") for pred in spare)]
        return World(Pred(name, head), body, draw, "\n".join(solution), facts, settings)

    return Kind(name, "graphs", build, examples=20)


KINDS = [
    _kind(
        "reachable",
        "+node -node",
        lambda graph, a, b: b in graph.below(a),
        ["reachable(A,B) :- edge(A,B).", "reachable(A,B) :- edge(A,C), reachable(C,B)."],
        ["enable_recursion"],
    ),
    _kind(
        "green_path",
        "+node -node",
        lambda graph, a, b: b in graph.below(a, lambda node: graph.colors[node] == "green"),
        ["green_path(A,B) :- edge(A,B).", "green_path(A,B) :- edge(A,C), color(C,D), green(D), green_path(C,B)."],
        ["enable_recursion"],
    ),
    _kind(
        "reaches_red",
        "+node",
        lambda graph, a: any(graph.colors[node] == "red" for node in {a, *graph.below(a)}),
        ["reaches_red(A) :- color(A,B), red(B).", "reaches_red(A) :- edge(A,B), reaches_red(B)."],
        ["enable_recursion"],
    ),
    _kind(
        "badly_colored",
        "+node",
        lambda graph, a: any(graph.colors[node] == graph.colors[a] for node in graph.edges[a]),
        ["badly_colored(A) :- edge(A,B), color(A,C), color(B,C)."],
        [],
    ),
]
