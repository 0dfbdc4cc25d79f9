"""The model that `communities` learns."""

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.engines import Deadline
from cellogic.tasks.communities.beliefs import Beliefs
from cellogic.tasks.communities.propagation import propagated
from cellogic.tasks.graphs.graph import Graph
from cellogic.tasks.graphs.means import indicator
from cellogic.tasks.graphs.model import GraphModel, pair_counts


class Communities(GraphModel):
    verb = "communities"

    def explain(self) -> str:
        members, k = self.members, len(self.members.colors)
        ties = members.mixing * pair_counts(np.bincount(members.labels, minlength=k).astype(float))
        lines = [f"Split the graph into {k} communities, with few ties between them."]
        for number, name in enumerate(members.colors):
            inside = ties[number, number] / (ties[number].sum() or 1)
            nodes = f"{'rows ' * bool(members.space)}{members.listed(number, 5)}"
            lines.append(f"{name}: {nodes}. {inside:.0%} of their ties stay inside.")
        return "\n".join(lines)

    def chances(self, graph: Graph, known: Lines, deadline: Deadline) -> Floats:
        k = len(self.members.colors)
        if k == 1 or not graph.weights.nnz:
            return np.where(known[:, None] >= 0, indicator(known, k), 1 / k)
        return propagated(graph.weights, known, known, k, Beliefs.none(), deadline)
