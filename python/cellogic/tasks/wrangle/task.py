"""The verb."""

import re
from contextlib import suppress

from cellogic.cells.errors import BadInput, Conflict, NoProgram
from cellogic.core.model import DEFAULT_TIMEOUT
from cellogic.core.workbook import Data, as_workbook
from cellogic.engines import Deadline, Term, ask
from cellogic.tasks.wrangle.answer import Alternative, Wrangled
from cellogic.tasks.wrangle.drift import header_names
from cellogic.tasks.wrangle.model import Reshaping, may_be_alike
from cellogic.tasks.wrangle.raw import LIBRARY, blocks
from cellogic.tasks.wrangle.sketch import Example, Sketch, Together, as_strings, read_sketch
from cellogic.tasks.wrangle.tidy import Tidy

_LEARNING_SHARE = 0.75  # of the time limit; the rest is for running the steps on the whole sheet
_LONG_SHEET, _PREVIEWED_ROWS = 5000, 500


def wrangle(
    data: Data,
    example: Example | None = None,
    exact: bool = False,
    *,
    sheet: str | None = None,
    table: str | None = None,
    together: Together | None = None,
    pick: int = 0,
    timeout: float = DEFAULT_TIMEOUT,
) -> Wrangled[Reshaping]:
    """Learn the steps that make a sheet tidy: from a color for each output row, from typed rows, or from nothing.

    `example` holds some output rows with no header or, with `exact`, all of them. `together` says what colors
    say, with addresses such as "A2,C1:C2" for each row. `pick` takes that alternative in place of the best table.

    >>> from cellogic import Workbook
    >>> book = Workbook({"raw": [["Flavor", "Jun", "Jul"], ["Lemon", 61, 74], ["Mint", 38, 45]]})
    >>> wrangle(book, together=["A2,B1:B2", "A3,C1,C3"]).frame.values.tolist()
    [['Lemon', 'Jun', 61], ['Lemon', 'Jul', 74], ['Mint', 'Jun', 38], ['Mint', 'Jul', 45]]
    """
    deadline, book = Deadline(timeout), as_workbook(data)
    candidates = blocks(book, sheet, table)
    sketch = read_sketch(book, candidates, example, exact, together)
    block = sketch.block
    if not block.is_filled.any():
        raise BadInput(f"{block} holds only spaces, so there is nothing to wrangle.")
    block.require_short_cells()
    others = may_be_alike(block, candidates) if not exact or sketch.elsewhere else []
    goal = Term("wrangling", block.for_prolog(), sketch.for_prolog(), [other.for_prolog() for other in others])
    try:
        answer = ask(LIBRARY, goal, deadline.branch(_LEARNING_SHARE))
    except Conflict as refusal:
        raise _conflict(str(refusal), sketch) from None
    learned, packed = (answer.value, None) if answer.cut_short else answer.value.args
    _, best, runners_up = learned.args
    programs = [(0.0, best), *(pair.args for pair in runners_up)]
    if type(pick) is not int or pick not in range(len(programs)):
        raise BadInput(f"There is no alternative {pick!r}: the search found {len(runners_up) or 'none'}.")
    steps, patience = programs[pick][1], max(timeout, DEFAULT_TIMEOUT)
    if packed and not pick:
        tidy = Tidy(packed, [block, *others], book.options)
    else:  # with a program in hand, a time-out still gives its table
        tidy = Reshaping(steps, block.sheet.name).run(book, block, others, Deadline(patience))
    stacks = len(tidy.blocks) > 1
    for other, rows in sketch.elsewhere.items():
        goal = Term("giving_rows", steps, other.for_prolog(), as_strings(rows))
        if other not in tidy.blocks or not ask(LIBRARY, goal, Deadline(patience)).value:
            raise NoProgram(
                f"The steps that fit {block.sheet.name!r} do not give {rows} from {other.sheet.name!r}. "
                "Check those rows, or wrangle one sheet at a time."
            )

    def alternative(gap: float, program: list[object]) -> Alternative[Reshaping]:
        model = Reshaping(program, block.sheet.name, stacks)

        def run_on_top() -> Tidy | None:
            with suppress(BadInput):  # a step may need the rows at the bottom
                if len(block.rows) > _LONG_SHEET:
                    return model.run(book, block.top(_PREVIEWED_ROWS), [], Deadline(patience))
            return None

        return Alternative(model, gap, lambda: model.run(book, block, others, Deadline(patience)), run_on_top)

    return Wrangled(
        Reshaping(steps, block.sheet.name, stacks, [] if exact else header_names(tidy)),
        book,
        tidy,
        candidates,
        others,
        deadline,
        sketch=sketch,
        alternatives=[] if pick else [alternative(*pair) for pair in programs[1:]],
        status="cut short" if answer.cut_short else "finished",
    )


def _conflict(message: str, sketch: Sketch) -> Conflict:
    """Prolog numbers the colors at fault."""
    if not (listed := re.search(r"(\d+(?:, \d+)*)\.$", message)) or not sketch.groups:
        return Conflict(message)
    culprits = [sketch.described(list(sketch.groups)[int(number) - 1]) for number in listed[1].split(", ")]
    if len(culprits) == 1:
        return Conflict(f"No program puts the cells of {culprits[0]} in one row. Keep only those that belong in one.")
    return Conflict(
        f"No program gives a row of its own to each of {' and '.join(culprits)}. "
        "Give one color to the cells of one output row, and another to those of the next."
    )
