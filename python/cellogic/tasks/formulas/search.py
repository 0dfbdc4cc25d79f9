"""What the finders of formulas are given."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cellogic.engines import Deadline
from cellogic.tasks.formulas.bands import Band, Vector
from cellogic.tasks.formulas.evidence import Fit
from cellogic.tasks.formulas.expressions import Expression


class Proposal(NamedTuple):
    target: Vector
    expression: Expression


@dataclass
class Search:
    bands: Sequence[Band]
    targets: Sequence[Vector]  # the vectors that may be computed
    inputs: frozenset[Vector]  # those that may be read
    deadline: Deadline
    slack: float = 0.0  # the share of a target's cells that may be wrong: above 0, a finder must not trust any one row
    fits: dict[Vector, list[Fit]] = field(default_factory=lambda: defaultdict(list))  # the sure ones so far
    asked: frozenset[Vector] = frozenset()  # targets that the user named: a series or copy there is no mere typing
