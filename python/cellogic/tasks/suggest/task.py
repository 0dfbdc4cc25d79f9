"""The verb."""

from collections.abc import Iterable
from dataclasses import replace

from cellogic.cells.fills import Origin
from cellogic.core.workbook import Data, Workbook, as_workbook
from cellogic.tasks.suggest import habits, lines, offers
from cellogic.tasks.suggest.marks import read_marks
from cellogic.tasks.suggest.scene import Scene
from cellogic.tasks.suggest.starters import starters
from cellogic.tasks.suggest.suggestion import Suggestion

_MOST_TABLES = 4
_BESIDE_COLORS = 0.7  # of its score is left to what the content calls for, where the colors ask for something
_DONE = 0.3  # and to a verb whose answer is in the workbook
_GROUPING = {"select", "cluster", "communities", "blocks", "outliers"}  # verbs that are corrected by coloring rows


def suggest(data: Data, table: str | None = None) -> list[Suggestion]:
    """Rank what the workbook and its colors call for, best first, with one suggestion at most for each verb.

    >>> import pandas as pd
    >>> people = pd.DataFrame({"name": ["Ada Byron", "Alan Turing", "Mary Lee"], "short": ["BYRON, A.", None, None]})
    >>> best = suggest(people)[0]
    >>> best.verb, best.reason
    ('transform', 'short has 1 example that draws on name: fill the rest.')
    """
    if lines.log_path(data):
        records = lines.first_records(lines.text_of(data, None).splitlines()[: lines.LOOKED_AT])
        return _ranked([offers.extraction(records)] if records else [], "plain")
    book = as_workbook(data)
    scenes = _scenes(book, table)
    found = [each for scene in scenes for each in _offers(scene)]
    return _ranked(found, scenes[0].marks.form) if scenes else []


def _scenes(book: Workbook, name: str | None) -> list[Scene]:
    """The colored tables. With none, the newest answer of `wrangle`, or else those with gaps and the longest."""
    tables = [book.table(name)] if name is not None else book.tables.values()
    scenes = [Scene(book, each, read_marks(book, each), name is not None) for each in tables if len(each)]
    # Red on other tables only bars them, and their green only names inputs.
    aimed = [scene for scene in scenes if "blue" in (*scene.marks.row_hues, *scene.marks.column_hues)]
    if colored := aimed or [scene for scene in scenes if scene.marks]:
        return colored[:_MOST_TABLES]
    if "cellogic wrangle" in book.sheets and name is None:
        return scenes[-1:]
    scenes = [scene for scene in scenes if not book.sheets[scene.table.sheet].structure.hidden] or scenes
    scenes.sort(key=lambda scene: (not any(c.values.hasnans for c in scene.table.columns), -len(scene.table)))
    return scenes[:_MOST_TABLES]


def _offers(scene: Scene) -> list[Suggestion]:
    marks, fills = scene.marks, scene.book.sheets[scene.table.sheet].fills
    done = {fill.verb for fill in fills if fill.origin in (Origin.USED, Origin.ANSWER, Origin.FILLED)}
    shown = [*offers.for_records(scene), *offers.for_graphs(scene), *offers.for_pointing(scene)] if marks else []
    is_settled = any(each.score > 0.9 for each in shown)
    by_role = list(offers.for_columns(scene)) if marks.columns else []
    by_row = list(offers.for_rows(scene)) if marks.rows else []
    if marks.row_hues == ["red"] and (marks.columns_in("blue") or (by_role and not marks.columns_in("green"))):
        by_row = _scaled(by_row, 0.5)  # beside a target, red rows are left out
    elif by_row:
        by_role = _scaled(by_role, 0.6)  # beside examples, colored headers choose columns
    shown += _scaled([*by_role, *by_row], 0.65 if is_settled else 1)
    if marks.rows and (corrected := sorted(done & _GROUPING)):
        reason = f"More rows are colored since {corrected[0]} ran: run it again with them."
        shown = [scene.offer(corrected[0], 0.95, reason), *_scaled(shown, 0.75)]
    content = [*offers.for_content(scene), *([] if marks else offers.for_graphs(scene))]
    is_asked = bool(by_row) or any(each.score >= 0.85 for each in shown)
    content = [*_scaled(content, _BESIDE_COLORS if is_asked else 1), *starters(scene)]
    return shown + [replace(each, score=each.score * _DONE) if each.verb in done else each for each in content]


def _scaled(suggestions: Iterable[Suggestion], factor: float) -> list[Suggestion]:
    return [replace(each, score=each.score * factor) for each in suggestions]


def _ranked(found: list[Suggestion], form: str) -> list[Suggestion]:
    best: dict[str, Suggestion] = {}
    for each in sorted(found, key=lambda each: -each.score):
        best.setdefault(each.verb, each)
    situation = f"{form}: {next(iter(best), '')}"
    chosen, weighed = habits.choices(situation), []
    for verb, each in best.items():
        is_habit = 2 * chosen[verb] > chosen.total() > 1
        reason = each.reason + " You have mostly chosen this for such a sheet." * is_habit
        score = round(habits.weighed(each.score, verb, chosen), 2)
        weighed.append(replace(each, reason=reason, score=score, situation=situation))
    return sorted(weighed, key=lambda each: -each.score)
