"""`complete` on a budget with headings, subtotals and a grand total."""

import cellogic as cl

BUDGET = """Item|Jan|Feb|Quarter
Staff|||
Pay|18000|18650|36650
Pensions|14850|15400|30250
Trips|1900|1850|3750
Total Staff|34750|35900|70650
Site|||
Rent|850|950|1800
Power|10950|12850|23800
Care|5000|5100|10100
Total Site|16800|18900|35700
Sales|||
Ads|7310|6420|13730
Fairs|4150|5900|10050
Web|2240|2715|4955
Total Sales|13700|15035|28735
Grand total|65250|69835|135085"""


def budget(width=4, **edits):
    rows = [[int(cell) if cell.isdigit() else cell or None for cell in line.split("|")] for line in BUDGET.splitlines()]
    for cell, value in edits.items():
        rows[int(cell[1:]) - 1][ord(cell[0]) - ord("A")] = value
    return cl.Workbook({"budget": [row[:width] for row in rows]})


def filled(result):
    return {cell.partition("!")[2]: value for cell, value in result.cells[["cell", "value"]].to_numpy()}


def test_subtotals_give_gaps_and_get_filled_but_headings_do_not(tmp_path):
    result = cl.complete(budget(B9=None, C9=None, B16=None))
    assert (filled(result), set(result.cells["how"])) == ({"B9": 10950, "C9": 12850, "B16": 13700}, {"derived"})
    result.workbook.save(tmp_path / "out.xlsx")
    assert cl.check(tmp_path / "out.xlsx").frame.empty


def test_a_retyped_figure_does_not_hide_the_formula():
    result = cl.complete(budget(B3=None, B5=9100))
    assert filled(result) == {"B3": 18000}
    assert result.doubts[0].cell == "budget!D5"


def test_the_gaps_of_a_section_add_up_to_its_subtotal():
    values = filled(cl.complete(budget(width=2, B3=None, B4=None, B13=None)))
    assert (values["B3"] + values["B4"], values["B13"]) == (32850, 7310)


def test_blanks_stay_where_the_subtotal_holds_without_them():
    assert filled(cl.complete(budget(width=2, B8=None, B11=15950, B17=64400))) == {}
