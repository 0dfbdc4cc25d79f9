"""Hints on a graph: links between nodes, sure or with a degree of belief, and the hard hints of `cluster`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from cellogic.cells.arguments import check_share
from cellogic.cells.arrays import Floats
from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.core.hints import parse_hints
from cellogic.engines import Term
from cellogic.tasks.cluster.constraints.hints import Hint, Link, SoftLinks, read_hints
from cellogic.tasks.graphs.graph import Graph, Weights

_UNITS = 1000  # clingo counts belief in thousandths


@dataclass(frozen=True, eq=False)
class Beliefs:
    """Soft links. A degree is above 0 for two nodes that belong together, and below 0 for two that do not."""

    texts: Sequence[str]
    pairs: Lines  # links by 2
    degrees: Floats
    threshold: float  # the share of all belief that the answer must meet

    def __len__(self) -> int:
        return len(self.degrees)

    @classmethod
    def none(cls) -> "Beliefs":
        return cls((), np.empty((0, 2), np.int64), np.empty(0), 0)

    @property
    def hint(self) -> SoftLinks:
        units = np.asarray(np.rint(_UNITS * np.abs(self.degrees)).clip(1), np.int64)
        may_break = int(units.sum() - np.ceil(self.threshold * units.sum() - 1e-6))
        text = f"the threshold, {self.threshold:.0%} of the belief in the soft links"
        return SoftLinks(text, self.pairs, self.degrees > 0, units, may_break)

    def matrix(self, count: int) -> Weights:
        half = sparse.csr_array((self.degrees, tuple(self.pairs.T)), shape=(count, count))
        return half + half.T


def read_graph_hints(texts: Iterable[str] | str, graph: Graph, threshold: float) -> tuple[list[Hint], Beliefs]:
    check_share("threshold", threshold)

    def meaning(text: str, term: object) -> tuple[str, tuple[int, int] | None, float | None, int]:
        if not isinstance(term, Term) or term.name not in ("must_link", "cannot_link"):
            return text, None, None, 0
        match term.args:
            case (first, second):
                degree = None
            case (first, second, int(degree) | float(degree)) if 0 < degree <= 1:
                pass
            case _:
                raise BadInput("a link takes two nodes and, if it is soft, a belief above 0 and up to 1.")
        one, other = graph.find([first, second]).tolist()
        if one == other:
            raise BadInput("it names one node twice.")
        return text, (one, other), degree, 1 if term.name == "must_link" else -1

    hard: list[Hint] = []
    soft = []
    for text, pair, degree, sign in parse_hints(texts, meaning):
        if pair is None:
            hard += read_hints(text, graph.nodes)
        elif degree is None:
            hard.append(Link(text, together=(pair,)) if sign > 0 else Link(text, apart=(pair,)))
        else:
            soft.append((text, pair, sign * degree))
    if not soft:
        return hard, Beliefs.none()
    said, pairs, degrees = zip(*soft, strict=True)
    return hard, Beliefs(said, np.array(pairs), np.array(degrees, float), threshold)


def with_hard_links(beliefs: Beliefs, hints: Sequence[Hint]) -> Beliefs:
    """What guides the search, in which a hard link is a full belief."""
    links = [hint for hint in hints if isinstance(hint, Link)]
    sure = [(*pair, sign) for link in links for sign, side in ((1, link.together), (-1, link.apart)) for pair in side]
    if not sure:
        return beliefs
    pairs, degrees = np.r_[beliefs.pairs, np.array(sure)[:, :2]], np.r_[beliefs.degrees, np.array(sure)[:, 2]]
    threshold = (beliefs.threshold * np.abs(beliefs.degrees).sum() + len(sure)) / np.abs(degrees).sum()
    return Beliefs((), pairs, degrees, float(threshold))
