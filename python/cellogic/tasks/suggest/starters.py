"""What could be done with any table, each with a sketch to start from."""

import numpy as np

from cellogic.cells.address import address
from cellogic.cells.table import Column, Table
from cellogic.tasks.suggest import probes
from cellogic.tasks.suggest.offers import Offers
from cellogic.tasks.suggest.scene import Scene, listed

_LOOKED_AT = 2000  # rows
_FEWEST_ROWS = 6


def starters(scene: Scene) -> Offers:
    offer, table = scene.offer, scene.table
    if len(table) < _FEWEST_ROWS:
        return
    yield offer("check", 0.25, f"Learn the rules that {table.name} keeps, and list the cells that break them.")
    if scene.marks:  # ours would mix with the user's
        return
    labels = [c for c in table.columns if c.kind in ("text", "boolean") and 2 <= _kinds(c) <= min(12, len(table) / 2)]
    amounts = [column for column in table.columns if column.kind in ("integer", "number") and _kinds(column) > 2]
    if labels:
        values = labels[0].values[:_LOOKED_AT]
        is_usual = (values == (usual := values.mode().iloc[0])).to_numpy(bool, na_value=False)
        sketch = {"blue": _cells(table, labels[0], is_usual), "red": _cells(table, labels[0], ~is_usual)}
        reason = f"Color rows that you want blue and others red, such as those where {labels[0].name} is {usual}."
        yield offer("select", 0.35, reason, sketch)
    if len(labels) + len(amounts) > 1:
        yield offer("cluster", 0.33, f"Group the rows of {table.name} that are alike. Color a few to guide it.")
    if len(labels) > 1:
        yield offer("patterns", 0.28, f"Describe groups of rows by {listed([c.name for c in labels])}.", k=3)
    if far := probes.extremes(table):
        sketch = {"red": [table.address(row, table.column(far[0])) for row in far[1]]}
        yield offer("outliers", 0.38, f"{far[0]} lies far out in {sketch['red'][0]}: find rows like it.", sketch)
    if len(labels) + len(amounts) > 1 and table.header_lines:
        target = max(labels + amounts, key=lambda column: column.line)
        sketch = {"blue": [address(table.sheet, *table.place(table.header_lines[-1], target))]}
        yield offer("predict", 0.22, f"Color a column blue, such as {target.name}, to learn what predicts it.", sketch)
        if scene.neighbors:
            reason = (
                f"Add the columns of {listed(scene.neighbors)} that help predict a blue one, such as {target.name}."
            )
            yield offer("augment", 0.36, reason, sketch)


def _kinds(column: Column) -> int:
    return int(column.values[:_LOOKED_AT].nunique())


def _cells(table: Table, column: Column, chosen: "np.ndarray[tuple[int, ...], np.dtype[np.bool_]]") -> list[str]:
    return [table.address(row, column) for row in np.flatnonzero(chosen)[:3]]
