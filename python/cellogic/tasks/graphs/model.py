"""What the models of both verbs hold: the cluster of each node, and how strongly the clusters are tied."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import ClassVar, Self, get_args

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Floats
from cellogic.cells.colors import parse_color
from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.core.grammar import Grammar
from cellogic.core.model import DEFAULT_TIMEOUT, Model
from cellogic.core.reach import NeedsWholeTable, Reach
from cellogic.core.result import Status
from cellogic.engines import Deadline, Term
from cellogic.tasks.cluster.answer import Clustered
from cellogic.tasks.cluster.space import Encoding
from cellogic.tasks.graphs.answer import answer
from cellogic.tasks.graphs.graph import Form, Graph, Weights, positions_among
from cellogic.tasks.graphs.matrices import neighbors
from cellogic.tasks.graphs.means import indicator
from cellogic.tasks.graphs.reading import GraphData, read_graph

_PRINTED = 30  # members of a cluster
_SAMPLED_ROWS = 20_000
_POOLED = 5  # the fewest rows in a mean, so that a saved model gives no row away
_VOTERS = 3


def densities(weights: Weights, labels: Lines, k: int) -> Floats:
    """The mean strength of a tie between the nodes of each two clusters, with 0 for a pair that has none."""
    members = indicator(labels, k)
    found: Floats = members.T @ (weights @ members) / pair_counts(members.sum(axis=0)).clip(1)
    return found


def pair_counts(sizes: Floats) -> Floats:
    """The ordered pairs of different nodes in each two clusters. Leading axes are kept."""
    return sizes[..., :, None] * (sizes[..., None, :] - np.eye(sizes.shape[-1]))


def _means(points: Floats) -> Iterator[Floats]:
    """Of groups of near points, which come from halving them along their widest coordinate."""
    if len(points) < 2 * _POOLED:
        yield points.mean(axis=0).round(2)
        return
    order, half = np.argsort(points[:, np.ptp(points, axis=0).argmax()], kind="stable"), len(points) // 2
    yield from _means(points[order[:half]])
    yield from _means(points[order[half:]])


@dataclass(frozen=True, eq=False)
class Members:
    """The nodes that were learned on. Rows have no names, so of a neighbor graph means of near rows are kept."""

    form: Form
    edges: tuple[str, ...]  # the columns, if the user named them
    colors: dict[str, str]  # by the cluster's name
    mixing: Floats
    names: "pd.Index[str]"
    labels: Lines
    space: tuple[Encoding, Floats, Lines] | None

    @classmethod
    def of(cls, graph: Graph, edges: Sequence[str] | None, colors: dict[str, str], labels: Lines) -> Self:
        space = None
        if graph.space:
            rows = np.random.default_rng(0).permutation(len(graph))[:_SAMPLED_ROWS]
            rows = np.union1d(rows, np.unique(labels, return_index=True)[1])
            means = [list(_means(graph.space[1][rows[labels[rows] == number]])) for number in range(len(colors))]
            space = graph.space[0], np.vstack(list(chain(*means))), np.repeat(range(len(colors)), list(map(len, means)))
        mixing = densities(graph.weights, labels, len(colors))
        return cls(graph.form, tuple(edges or ()), colors, mixing, graph.names, labels, space)

    def listed(self, cluster: int, most: int) -> str:
        own = self.names[self.labels == cluster]
        return ", ".join(own[:most]) + (f" and {len(own) - most:,} more" if len(own) > most else "")

    def terms(self) -> Iterator[Term]:
        yield Term("graph", self.form, list(self.edges))
        for number, (name, color) in enumerate(self.colors.items()):
            yield Term("cluster", name, color, self.mixing[number].tolist(), self.names[self.labels == number].tolist())
        if self.space:
            yield from self.space[0].terms()
            yield Term("points", self.space[1].tolist(), self.space[2].tolist())

    @classmethod
    def from_terms(cls, terms: Sequence[Term]) -> Self:
        graphs, clusters, points = ([t.args for t in terms if t.name == n] for n in ("graph", "cluster", "points"))
        colors = {name: parse_color(color) for name, color, _, _ in clusters}
        is_square = {len(row) for _, _, row, _ in clusters} == {len(colors)} == {len(clusters)}
        if len(graphs) != 1 or not is_square or len(points) != (graphs[0][0] == "neighbors"):
            raise BadInput("its graph and its clusters do not fit together.")
        mixing = np.array([row for _, _, row, _ in clusters], float)
        if not ((mixing >= 0) & (mixing <= 1e200)).all() or not all(own for *_, own in clusters):
            raise BadInput("a cluster has no nodes, or a tie no strength.")
        space = None
        if points:
            encoding, (rows, owners) = Encoding.from_terms(terms), points[0]
            is_even = set(map(len, rows)) == {sum(feature.width for feature in encoding.features)}
            if not is_even or len(rows) != len(owners) or not set(owners) <= set(range(len(colors))):
                raise BadInput("its points do not fit its columns and clusters.")
            space = encoding, np.array(rows, float), np.array(owners)
        names = pd.Index([node for *_, own in clusters for node in own], dtype="str")
        labels = np.repeat(np.arange(len(clusters)), [len(own) for *_, own in clusters])
        return cls(graphs[0][0], tuple(graphs[0][1]), colors, mixing, names, labels, space)


class GraphModel(Model):
    """On another graph, the nodes that it knows keep their clusters, and the others are placed by their ties."""

    grammar: ClassVar[Grammar] = {
        **Encoding.GRAMMAR,
        "<form>": get_args(Form),
        "<members>": [
            "<encoding>",
            Term("graph", "<form>", ["<atom>"]),
            Term("cluster", "<atom>", "<atom>", ["<number>"], ["<atom>"]),
            Term("points", [["<number>"]], ["<integer>"]),
        ],
        "<statement>": ["<members>"],
    }

    positions: tuple[str, ...] = ()  # the columns that say where the nodes lie, which are no part of a series

    def __init__(self, members: Members) -> None:
        self.members = members

    @abstractmethod
    def chances(self, graph: Graph, known: Lines, deadline: Deadline) -> Floats:
        """Nodes by clusters, given those whose cluster is known."""

    @property
    def mixing(self) -> pd.DataFrame:
        """The mean strength of a tie between each two clusters. Without weights, the share of pairs that are tied."""
        names = list(self.members.colors)
        return pd.DataFrame(self.members.mixing, names, names)

    @property
    def links(self) -> list[tuple[str, str]]:
        """The pairs of clusters that the model holds to be tied."""
        return []

    @property
    def prolog(self) -> str:
        lines, names = ["cluster_of(Node, Cluster) :- members(Cluster, Nodes), member(Node, Nodes)."], self.mixing.index
        for number, name in enumerate(names):
            own = self.members.names[self.members.labels == number]
            rest = f"  % and {len(own) - _PRINTED:,} more, which the saved model lists" * (len(own) > _PRINTED)
            lines.append(f"{Term('members', name, own[:_PRINTED].tolist())}.{rest}")
        for one, other in np.argwhere(np.triu(self.members.mixing)).tolist():
            lines.append(
                f"{Term('mixing', names[one], names[other], float(f'{self.members.mixing[one, other]:.3g}'))}."
            )
        return "\n".join([*lines, *(f"{Term('linked', *link)}." for link in self.links), ""])

    def apply(self, data: GraphData, *, table: str | None = None, timeout: float = DEFAULT_TIMEOUT) -> Clustered[Self]:
        deadline, members = Deadline(timeout), self.members
        is_tied = members.form in ("edges", "adjacency")  # either may be given for the other
        graph = read_graph(
            data, table, None if is_tied else members.form, members.edges or None, positions=self.positions
        )
        if members.space:
            encoding, points, owners = members.space
            own = encoding.points({name: graph.nodes.column(name) for name in encoding.columns})
            found, closeness = neighbors(own, points, _VOTERS)
            votes = (indicator(owners, len(members.colors))[found] * closeness[..., None]).sum(axis=1)
            chances, note = (
                votes / votes.sum(axis=1, keepdims=True),
                "Each row joined the nearest known rows.",
            )
        else:
            if is_tied and graph.form == "neighbors":
                graph = read_graph(data, table, members.form)
            known = np.append(members.labels, -1)[positions_among(graph.names, members.names)]
            if known.max() < 0:
                raise BadInput(f"The graph has none of the model's nodes. Run {self.verb} on it instead.")
            chances = self.chances(graph, known, deadline)
            chances[known >= 0] = indicator(known[known >= 0], len(members.colors))
            note = f"{(known >= 0).sum():,} nodes kept their clusters, and {(known < 0).sum():,} new ones were placed."
        status: Status = "cut short" if deadline.passed else "finished"
        return answer(self, graph, chances.argmax(axis=1), chances, notes=[note], status=status)

    def reach(self) -> Reach:
        raise NeedsWholeTable("a node's cluster depends on its ties in the whole graph.")

    def terms(self) -> list[Term]:
        return list(self.members.terms())

    @classmethod
    def from_terms(cls, terms: Sequence[Term]) -> Self:
        return cls(Members.from_terms(terms))
