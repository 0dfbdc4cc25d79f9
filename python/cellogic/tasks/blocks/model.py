"""The model that `blocks` learns."""

from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.core.grammar import Grammar
from cellogic.engines import Deadline, Term
from cellogic.tasks.blocks.fit import chances_of, node_costs
from cellogic.tasks.blocks.shapes import FEWEST_BLOCKS, described
from cellogic.tasks.graphs.graph import Graph
from cellogic.tasks.graphs.means import indicator
from cellogic.tasks.graphs.model import GraphModel, Members

_SWEEPS = 5  # new nodes that are tied to each other settle in a few


class Blocks(GraphModel):
    verb = "blocks"
    grammar: ClassVar[Grammar] = {
        **GraphModel.grammar,
        "<shape>": ["any", *FEWEST_BLOCKS],
        "<statement>": [
            "<members>",
            Term("blocks", "<shape>", [Term("link", "<atom>", "<atom>")], "<number>", ["<atom>"]),
        ],
    }

    def __init__(
        self,
        members: Members,
        shape: str | None,
        links: Sequence[tuple[str, str]],
        noise: float,
        positions: Sequence[str],
    ) -> None:
        super().__init__(members)
        self.shape, self._links, self.positions = shape, list(links), tuple(positions)
        self.noise = noise  # the variance of a tie around its blocks' strength

    @property
    def links(self) -> list[tuple[str, str]]:
        return self._links

    def explain(self) -> str:
        members, names = self.members, list(self.members.colors)
        lines = [f"Split the graph into {len(names)} blocks, each of nodes with like ties."]
        if self.shape:
            lines.append(described(self.shape, names, self.links))
        for number, name in enumerate(names):
            row = members.mixing[number]
            others = [f"{row[other]:.2g} to {names[other]}" for other in np.argsort(-row) if other != number]
            ties = ", ".join([f"{row[number]:.2g} inside", *others[:3]])
            lines.append(f"{name}: {members.listed(number, 5)}. The mean tie is {ties}.")
        return "\n".join(lines)

    def chances(self, graph: Graph, known: Lines, deadline: Deadline) -> Floats:
        members = indicator(known, len(self.members.colors))
        for _ in range(_SWEEPS):
            costs = node_costs(graph.weights @ members, members.sum(axis=0) - members, self.members.mixing)
            members = chances_of(costs, self.noise, known)
        return members

    def terms(self) -> list[Term]:
        links = [Term("link", *link) for link in self.links]
        return [Term("blocks", self.shape or "any", links, self.noise, list(self.positions)), *super().terms()]

    @classmethod
    def from_terms(cls, terms: Sequence[Term]) -> Self:
        import networkx as nx

        members, own = Members.from_terms(terms), [term.args for term in terms if term.name == "blocks"]
        if len(own) != 1 or not own[0][2] > 0:
            raise BadInput("it needs one statement blocks/4, with a variance above 0.")
        shape, links = None if own[0][0] == "any" else own[0][0], [link.args for link in own[0][1]]
        image: nx.Graph[str] = nx.Graph(links)
        if shape and not (set(image) == set(members.colors) and nx.is_connected(image)):
            raise BadInput("its links do not join its blocks.")
        return cls(members, shape, links, *own[0][2:])
