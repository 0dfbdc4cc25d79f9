"""From evidence to suggestions. docs/suggest.md has the rules as a table.

Scores from 0.8 up say that the user showed it, from 0.6 that the content calls for it, and less that it could be done.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from cellogic.cells.address import address
from cellogic.cells.colors import family
from cellogic.cells.lines import union
from cellogic.cells.wording import counted
from cellogic.core.strokes import strokes
from cellogic.tasks.suggest import lines, looks, probes
from cellogic.tasks.suggest.marks import READER
from cellogic.tasks.suggest.scene import Scene, listed
from cellogic.tasks.suggest.suggestion import Suggestion

Offers = Iterator[Suggestion]

_TIGHT = 0.55  # of the distance between any two rows
_MOST_POINTED = 50  # rows
_GATHERS = "gathers cells from several rows, as one row of a tidy table would."
_ROLELESS = "yellow", "orange", "purple", "gray"


def for_records(scene: Scene) -> Offers:
    """Colors that gather cells from several rows."""
    rows = [row for own in scene.marks.rows.values() for row in own.tolist()]
    on_top = {name for names in scene.marks.columns.values() for name in names}
    # A colored header may also choose a column for `select`, so one such color alone is weak.
    is_shown = bool(on_top and rows) or len(set(rows)) < len(rows)
    count = looks.colored_records(scene.book, scene.table.sheet) if is_shown or scene.mess else 0
    colors = len({*scene.marks.rows, *scene.marks.columns})
    if colors > 1 and rows and scene.mess and scene.mess.score > 0.7:  # no other verb has a table to work on
        yield scene.offer("wrangle", 0.97, f"{scene.mess.reason}, and each color can be a row of the tidy table.")
    elif count and (scene.mess or (count > 1 and is_shown)):
        yield scene.offer("wrangle", 0.97, f"Each color {_GATHERS}")
    elif count and is_shown:
        yield scene.offer("wrangle", 0.55, f"A color {_GATHERS}")


def for_pointing(scene: Scene) -> Offers:
    """People also color to say "look here". Then the colors lie just where the content calls for a verb."""
    table, offer, found = scene.table, scene.offer, strokes(scene.book, scene.table, READER)
    rows = union(*(stroke.positions for stroke in found))
    names = {name for stroke in found for name in (*stroke.cells, *stroke.headers)}
    if not found or len(rows) > _MOST_POINTED:
        return
    # The verbs leave out what is red, so those cells must first be painted blue.
    reds = [stroke for stroke in found if family(stroke.color) == "red"]
    cells = [table.address(row, table.column(name)) for red in reds for name, own in red.cells.items() for row in own]
    headers = [table.place(table.header_lines[-1], table.column(name)) for red in reds for name in red.headers]
    sketch = {"blue": [*cells, *(address(table.sheet, *place) for place in headers)]} if reds else None
    is_cells = len(names) == 1

    made = [each for each in scene.examples if each.source and _is_made(each) and each.name in names]
    broken = [law for law in scene.laws if law.breaks and names & law.columns and set(rows.tolist()) <= law.suspects]
    dead = [law for law in scene.laws if names == {law.target} and not law.is_live]
    holed = [c.name for c in table.columns if c.name in names and len(rows) > 1 and c.values.take(rows).isna().all()]
    are_gaps = all(table.column(n).values.take(own).isna().all() for each in found for n, own in each.cells.items())
    if made := [each for each in made if np.array_equal(each.rows, rows)]:
        yield offer("transform", 0.93, _typed_reason(made), target=[each.name for each in made])
    elif broken and (is_cells or (len(rows) and not reds)):
        yield offer("check", 0.92, _broken_reason(broken), sketch, target=[law.target for law in broken])
    elif dead and len(rows) and rows[-1] < len(rows) and not reds:  # dragged down from the top
        values, reason = table.column(dead[0].target).values, f"{dead[0].english}, but the cells hold plain values."
        if not values.hasnans and not values.is_monotonic_decreasing:
            yield offer("formulas", 0.92, reason, target=[dead[0].target])
    elif are_gaps and cells and len(names) > 1:
        targets = [column.name for column in table.columns if column.name in names]
        yield from (replace(each, sketch=sketch or {}) for each in _for_targets(scene, targets, targets))
    elif len(holed) == len(found) == 1 and holed[0] not in scene.marks.columns_in("blue", *_ROLELESS):
        is_telling = 3 * table.column(holed[0]).values.isna().sum() <= len(table)  # or any colored row has a gap
        if is_telling and (is_cells or not reds):  # a red row with a gap is rightly left out
            for each in _for_targets(scene, holed, holed):
                yield replace(each, score=min(0.94, each.score + 0.04), sketch=sketch or {})


def for_rows(scene: Scene) -> Offers:
    marks, offer = scene.marks, scene.offer
    hues, groups = marks.row_hues, list(marks.rows.values())
    counts = {hue: sum(len(rows) for color, rows in marks.rows.items() if family(color) == hue) for hue in hues}
    said = f"{scene.table.name} has {listed([counted(count, f'{hue} row') for hue, count in counts.items()])}"
    wanting = [hue for hue in hues if hue != "red"]
    if not wanting:
        yield offer("outliers", 0.85, f"{said} and no others: find what makes red rows abnormal, and more like them.")
        return
    if len(groups) == 1:
        yield offer("select", 0.9, f"{said}: find the rule behind them, and every row that meets it.")
        return
    grouping = f"{said}: put every row with one of the colors."
    if len(wanting) > 1:
        yield offer("cluster", 0.9, grouping)
        yield offer("select", 0.3, f"{said}: find the rule behind the {'blue' if 'blue' in hues else 'colored'} ones.")
        return
    # One color against red, or shades of one, say either thing. Examples of a rule are alike in a column or two only.
    is_tight = probes.spread(scene.table, groups) < _TIGHT
    if is_tight:
        as_rule, as_groups = 0.7, 0.8
        grouping = f"{said}, and those of a color are much alike: put every row with one of them."
    elif "red" in hues and wanting != ["blue"] and min(counts.values()) > 1:  # too close to run unasked
        as_rule, as_groups = (0.8, 0.65) if wanting[0] in ("green", "yellow") else (0.7, 0.8)
    else:
        as_rule, as_groups = 0.85, 0.5
    against = ", against the red ones" * ("red" in hues)
    yield offer("select", as_rule, f"{said}: find the rule for the {wanting[0]} ones{against}.")
    yield offer("cluster", as_groups, grouping)


def for_columns(scene: Scene) -> Offers:
    marks, offer = scene.marks, scene.offer
    targets, inputs = marks.columns_in("blue"), marks.columns_in("green")
    # Most people highlight in yellow. The verbs give it no role, so the columns go to them by name.
    named = None if targets else marks.columns_in(*_ROLELESS) or None
    if targets := targets or named or []:
        yield from _for_targets(scene, targets, named)
    elif inputs:
        yield offer("patterns", 0.8, f"Only inputs are colored: describe groups of rows by {listed(inputs)}.", k=3)
        yield offer("cluster", 0.45, f"Group the rows by {listed(inputs)}.", columns=inputs)


def _for_targets(scene: Scene, targets: list[str], named: list[str] | None) -> Offers:
    offer, names, table = scene.offer, listed(targets), scene.table
    if shown := [each for each in scene.examples if each.name in targets and _is_made(each)]:
        yield offer("transform", 0.93, _typed_reason(shown), target=named)
    holed = [name for name in targets if name in scene.gaps or table.column(name).values.hasnans]
    laws = [law for law in scene.laws if law.columns & set(targets)]
    if holed and laws:
        yield offer("complete", 0.94, f"{laws[0].english} holds, which gives gaps in {names} exactly.", target=named)
    elif len(holed) > 1:
        yield offer("complete", 0.85, f"The colored columns {names} have gaps: fill them together.", target=named)
    elif holed:
        yield offer("complete", 0.45, f"Fill the gaps in {names} so that no rule is broken.", target=named)
    if not holed and (broken := [law for law in laws if law.breaks]):
        yield offer("check", 0.9, _broken_reason(broken), target=named)
        yield offer("formulas", 0.6, f"{broken[0].english} in most rows: make it a live formula.", target=named)
    elif not holed and (dead := [law for law in laws if not law.is_live]):
        yield offer("formulas", 0.9, f"{dead[0].english}, but the cells hold plain values.", target=named)
    elif not holed:
        yield offer("formulas", 0.4, f"Search in full for a formula behind {names}.", target=named)
    if holed:
        score = 0.6 if shown or laws or len(holed) > 1 else 0.88
        yield offer("predict", score, f"Predict the gaps in the colored {listed(holed)}.", target=named)
    else:
        yield offer("predict", 0.55, f"There is no gap in {names}: learn what predicts the values.", target=named)
    if len(targets) == 1 and len(scene.book.tables) > 1 and scene.neighbors:
        is_barring = _bars_other_tables(scene)
        score = 0.95 if is_barring else 0.62 if holed or laws else 0.88
        reason = f"{listed(scene.neighbors)} can be joined to {table.name}: add the columns that help predict {names}."
        yield offer("augment", score, reason, target=named and named[0])


def _bars_other_tables(scene: Scene) -> bool:
    others = {table.sheet for table in scene.book.tables.values()} - {scene.table.sheet}
    return any(f.color and family(f.color) == "red" for sheet in others for f in scene.book.sheets[sheet].fills)


def for_graphs(scene: Scene) -> Offers:
    marks, offer = scene.marks, scene.offer
    colors = len({*marks.rows, *marks.columns})
    if scene.series and not marks.rows:
        is_shown = len(marks.columns) > 1 and set(marks.column_hues) - {"red"} != {"blue", "green"}
        score = 0.93 if is_shown else 0.7 if len(marks.columns) > 1 else 0.55
        yield offer("blocks", score, f"{scene.series} series run down {scene.table.name}: group those that move alike.")
    elif (ties := scene.ties) and (colors > 1 or not marks):
        if len(scene.table.columns) == 3 and any(len(law.columns) == 3 for law in scene.laws):
            return  # numbers that a formula ties together are amounts, and no nodes
        within, across = "find groups with few ties between them", "find groups with like ties"
        is_sure = ties.score > 0.6
        first = (0.95 if is_sure else 0.6) if colors else ties.score
        second = first - (0.1 if ties.are_across is None else 0.25)
        if ties.are_across:
            yield offer("blocks", first, f"{ties.reason}, mostly across groups: {across}.")
            yield offer("communities", second, f"{ties.reason}: {within}.")
        else:
            yield offer("communities", first, f"{ties.reason}: {within}.")
            yield offer("blocks", second, f"{ties.reason}: {across}.")


def for_content(scene: Scene) -> Offers:
    """What the cells call for, whatever the colors."""
    offer, table = scene.offer, scene.table
    if records := lines.first_records(lines.first_lines(scene.book, table)):
        yield replace(extraction(records), arguments=scene.where | {"example": records})
        return
    if scene.mess:
        yield offer("wrangle", scene.mess.score, f"{scene.mess.reason}: make it a tidy table.")
        if scene.mess.score > 0.7:  # its blanks are layout, and no gaps
            return
    if made := [each for each in scene.examples if _is_made(each)]:
        yield offer("transform", 0.85 if any(each.source for each in made) else 0.76, _typed_reason(made), **_aim(made))
    elif started := [each for each in scene.examples if _is_started(each, len(table))]:
        yield offer("transform", 0.74, _typed_reason(started), **_aim(started))
    if scene.ties and scene.ties.score > 0.6 and len(table.columns) > 4:  # a blank in a matrix is no tie
        return
    is_shown = any(each.source for each in made)  # typing is a sketch too, and comes before what is merely there
    for each in _for_values(scene, made):
        yield replace(each, score=each.score * (0.8 if is_shown else 1))


def _for_values(scene: Scene, made: list[probes.Typed]) -> Offers:
    offer = scene.offer
    if gaps := [name for name in scene.gaps if name not in {each.name for each in made if each.source}]:
        yield from _for_gaps(scene, gaps, has_examples=bool(made))
    if broken := [law for law in scene.laws if law.breaks]:
        yield offer("check", 0.76, _broken_reason(broken))
    if dead := [law for law in scene.laws if not law.is_live]:
        more = f" and {counted(len(dead) - 1, 'more formula')} hold" if dead[1:] else " holds"
        yield offer("formulas", 0.5 if gaps or broken else 0.7, f"{dead[0].english}{more}, but as plain values.")


def _for_gaps(scene: Scene, gaps: list[str], has_examples: bool) -> Offers:
    said = f"{listed(gaps)} {'have' if gaps[1:] else 'has'} {counted(sum(scene.gaps[name] for name in gaps), 'gap')}"
    laws = [law for law in scene.laws if law.columns & set(gaps)]
    top = 0.5 if has_examples and not laws else 0.78 if laws else 0.72
    if laws:
        yield scene.offer("complete", top, f"{said}, and {laws[0].english} gives such cells exactly.")
    else:
        yield scene.offer("complete", top - 0.25 * (len(gaps) == 1), f"{said}: fill them so that no rule is broken.")
    is_second = bool(laws) or len(gaps) > 1
    yield scene.offer("predict", top - 0.25 * is_second, f"{said}: predict them from the other columns.")


def extraction(records: list[list[str]]) -> Suggestion:
    reason = f"Lines of one shape hold values such as {listed(records[0])}: make a row of each."
    return Suggestion("extract", reason, 0.75, {"example": records})


def _is_made(typed: probes.Typed) -> bool:
    """Text cut from the row, or too few values to be anything but examples."""
    if typed.source:
        return not (typed.repeats and typed.size > 5)
    return typed.is_on_top and not typed.repeats and typed.size <= (2 if typed.is_number else 5)


def _is_started(typed: probes.Typed, rows: int) -> bool:
    """A few numbers at the top of a long column. They may also be all that is known, so this is a close call."""
    return typed.is_number and typed.is_on_top and not typed.repeats and typed.size <= min(5, rows / 5)


def _aim(typed: list[probes.Typed]) -> dict[str, Any]:
    """`transform` is told of its columns only where it would take others."""
    names = [each.name for each in typed]
    return {} if set(names) == set(typed[0].unasked) else {"target": names}


def _typed_reason(typed: list[probes.Typed]) -> str:
    first = typed[0]
    source = f" that draw{'s' * (first.size == 1)} on {first.source}" if first.source else ""
    rest = listed([each.name for each in typed]) if typed[1:] else "the rest"
    return f"{first.name} has {counted(first.size, 'example')}{source}: fill {rest}."


def _broken_reason(broken: list[probes.Law]) -> str:
    return f"{broken[0].english} holds in all but {counted(broken[0].breaks, 'cell')}: list what breaks a rule."
