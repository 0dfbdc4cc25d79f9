"""`check` on budgets: sections, their subtotals, and a grand total."""

import pytest

import cellogic as cl

SECTIONS = {
    "Staff": {"Pay": [18000, 18650, 19750], "Pensions": [14850, 15400, 13150], "Trips": [1900, 1850, 2050]},
    "Site": {"Rent": [850, 950, 900], "Power": [10950, 12850, 13000], "Care": [5000, 5100, 4750]},
    "Sales": {"Ads": [7310, 6420, 8850], "Fairs": [4150, 5900, 3620], "Web": [2240, 2715, 3305]},
}


def budget(width=5, **edits):
    """Headings on rows 2, 7 and 12, subtotals on 6, 11 and 16, and the grand total on 17."""
    rows, subtotals = [["Item", "Jan", "Feb", "Mar", "Quarter"]], []
    for name, items in SECTIONS.items():
        lines = [[*months, sum(months)] for months in items.values()]
        subtotals.append([sum(column) for column in zip(*lines, strict=True)])
        rows += [[name, *[None] * 4], *([item, *line] for item, line in zip(items, lines, strict=True))]
        rows.append([f"Total {name}", *subtotals[-1]])
    rows.append(["Grand total", *map(sum, zip(*subtotals, strict=True))])
    for cell, value in edits.items():
        rows[int(cell[1:]) - 1][ord(cell[0]) - ord("A")] = value
    return cl.Workbook({"budget": [row[:width] for row in rows]})


def found(result):
    return {cell.partition("!")[2]: expected for cell, expected in result.frame[["cell", "expected"]].to_numpy()}


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({}, {}),
        ({"D5": 2950}, {"D5": 2050}),
        ({"C11": 31000}, {"C11": 18900}),
        ({"E4": 50000}, {"E4": 43400}),
        ({"C4": None, "B16": None, "D5": 2950}, {"C4": 15400, "D5": 2050, "B16": 13700}),
    ],
    ids=["clean", "an item", "a subtotal", "a row's total", "gaps"],
)
def test_the_wrong_cell_is_named_once(edits, expected):
    assert found(cl.check(budget(**edits))) == expected


def test_one_column_of_figures_is_enough():
    assert found(cl.check(budget(width=2, B11=16080))) == {"B11": 16800}


def test_a_red_row_takes_its_section_out():
    assert found(cl.check(budget(width=2, B9=10590), leave_out=[9])) == {}


def test_a_formula_tells_a_gap_from_a_mistake_in_the_same_sum():
    assert found(cl.check(budget()).model.apply(budget(D3=None, D5=2950))) == {"D3": 19750, "D5": 2050}
