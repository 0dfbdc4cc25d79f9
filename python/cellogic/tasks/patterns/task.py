"""The verb."""

from collections.abc import Iterable
from math import ceil

import numpy as np

from cellogic.cells.arguments import Names, check_share, check_whole
from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.errors import BadInput
from cellogic.core.knowledge import predicate_names
from cellogic.core.model import DEFAULT_TIMEOUT
from cellogic.core.report import with_rest
from cellogic.core.signature import Signature
from cellogic.core.workbook import Data, as_workbook
from cellogic.engines import Deadline
from cellogic.tasks.cluster.sketch import completed
from cellogic.tasks.cluster.space import encoding_of
from cellogic.tasks.patterns.answer import VERB, Covered, answer
from cellogic.tasks.patterns.conditions import attribute_of
from cellogic.tasks.patterns.model import Patterns
from cellogic.tasks.patterns.search import SAMPLE, Job, best_patterns
from cellogic.tasks.patterns.sketch import read_request

MOST_CLUSTERS = 50
_SMALLEST = 0.05  # of an average cluster


def patterns(
    data: Data,
    k: int,
    coverage: float = 0.9,
    *,
    overlap: float = 0.0,
    inputs: Names = None,
    target: Names = None,
    leave_out: Iterable[int] | None = None,
    min_size: int | None = None,
    max_columns: int = 3,
    table: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Covered[Patterns]:
    """Find k short rules whose rows are most alike, and which together cover at least the share `coverage` of the rows.

    At most the share `overlap` of the rows meets two rules. A rule reads up to `max_columns` of the green `inputs`, and
    has at least `min_size` rows. Rows are compared on the blue `target`, or else on the inputs. Red rows, or the sheet
    rows in `leave_out`, take no part.

    >>> import pandas as pd
    >>> print(patterns(pd.DataFrame({"cm": [11, 52, 9, 48, 10, 50]}), 2).model.explain())
    Cluster 1 is the rows of data where cm is less than 30.
    Cluster 2 is the rows of data where cm is at least 30.
    """
    deadline, book = Deadline(timeout), as_workbook(data)
    check_whole("k", k, 1, MOST_CLUSTERS)
    check_whole("min_size", min_size, 1, optional=True)
    check_whole("max_columns", max_columns, 1)
    check_share("coverage", coverage)
    check_share("overlap", overlap)
    request = read_request(book, VERB, table, inputs, target, leave_out)
    found = request.table
    taking_part = ~np.isin(np.arange(len(found)), request.red)
    rows = np.flatnonzero(taking_part)
    least = min_size or max(1, ceil(_SMALLEST * len(rows) / k))
    if k * least > len(rows) * (1 + overlap):
        raise BadInput(f"Table {found.name!r} has {len(rows):,} rows, too few for {k} clusters of {least:,} or more.")

    features, notes = request.testable()
    attributes = [attribute_of(feature, found.column(feature.column)) for feature in features]
    encoding = encoding_of(found, request.targets) if request.targets else request.encoding
    points = encoding.points({column.name: column for column in found.columns})[rows]
    job = Job(attributes, rows, points, int(k), coverage, overlap, least, max_columns)
    chosen, mined, status = best_patterns(job, deadline)

    chosen.sort(key=lambda pattern: (-job.members(pattern).sum(), job.members(pattern).argmax()))
    colors = {group.name: group.color for group in completed([], k)}
    rules = [[attributes[number].condition(allowed) for number, allowed in each.tests.items()] for each in chosen]
    model = Patterns(
        predicate_names(book)[found.name], Signature.of(found), dict(zip(colors, rules, strict=True)), colors
    )
    # The answer is what the printed rules select, even if the search has used up the time.
    members = model.members(found, Deadline(max(deadline.remaining, DEFAULT_TIMEOUT)))

    if len(request.red):
        lines = with_rest(list(map(str, found.lines[request.red[:8]])), len(request.red))
        notes.append(f"{found.name}: rows left out: {', '.join(lines)}.")
    proof = "is proven the best" if status == "optimal" else "is the best found"
    notes.append(f"This {proof} among {mined:,} mined rules{' on a sample' * (len(rows) > SAMPLE)}.")
    notes.append(f"The clusters explain {_explained(points, members[:, rows]):.0%} of the spread of the rows.")
    return answer(model, book, found, model.read(found), members, taking_part=taking_part, notes=notes, status=status)


def _explained(points: Floats, members: Mask) -> float:
    centered, firsts = points - points.mean(axis=0), members & (members.cumsum(axis=0) == 1)
    between = ((firsts @ centered) ** 2).sum(axis=1) / firsts.sum(axis=1).clip(1)
    return float(between.sum() / ((centered**2).sum() or 1))
