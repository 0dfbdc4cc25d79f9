"""Sheets as accountants and their programs lay them out, and what next month does to them."""

import pytest

import cellogic as cl

COSTS = """Operating costs
Account|Jan|Feb|Mar|Total
Staff
Wages|4018|7886|7807|19711
Pensions|3261|7924|335|11520
Total Staff|7279|15810|8142|31231
Premises
Rent|3919|6508|2731|13158
Power|6181|959|2587|9727
Total Premises|10100|7467|5318|22885
Grand total|17379|23277|13460|54116"""
PIVOT = """Place|Units|Cost
North|535|1200
Oslo|123|500
Bodo|412|700
South|1001|941
Rome|334|420
Bari|667|521
"""
BLOCKS = """North
Product|Jan|Feb
Tea|3704|812
Cocoa|2261|4590
Total|5965|5402

South
Product|Jan|Feb
Tea|918|7333
Cocoa|5127|640
Total|6045|7973"""
STAFF = "Name|Dept|Pay\nAnn|HR|3100\nBo|IT|4250\nCy|IT|3975"
NAMES = "First|Last|Age\nAnn|Smith|31\nBo|Jones|45\nCy|Wu|28"


def sheet(text):
    rows = [[int(cell) if cell.isdigit() else cell for cell in line.split("|")] for line in text.splitlines()]
    return cl.Workbook({"raw": rows})


def rows(result):
    return result.frame.to_numpy().tolist()


def doubted(result):
    return [doubt.cell for doubt in result.doubts]


@pytest.mark.parametrize("together", [None, ["A3,A4:B4,B2", "A7,A9,C9,C2"]])
def test_subtotals_and_a_total_column_are_dropped_before_the_fold(together):
    result = cl.wrangle(sheet(COSTS), together=together)
    assert (len(result.frame), result.frame["value"].sum()) == (12, 54116)
    assert (rows(result)[-1], doubted(result)) == (["Premises", "Power", "Mar", 2587], [])


def test_a_total_column_that_is_colored_stays():
    result = cl.wrangle(sheet(COSTS), together=["A3,A4:B4,B2,E4", "A7,A9,C9,C2,E9"])
    assert (len(result.frame), result.frame["Total"].iloc[0]) == (12, 19711)


def test_totals_of_blocks_are_dropped_and_checked():
    result = cl.wrangle(sheet(BLOCKS), together=["A1,A3:B3,B2", "A7,A10,C10,C8"])
    assert (len(result.frame), doubted(result)) == (8, [])
    assert "Totals that agree with the tidy table: 4 of 4." in result.notes


def test_a_pasted_pivot_table_replays_with_a_new_group():
    model = cl.wrangle(sheet(PIVOT + "Grand Total|1536|2141")).model
    later = model.apply(sheet(PIVOT + "West|730|905\nCork|310|400\nBray|420|505\nGrand Total|2266|3046"))
    assert (len(later.frame), rows(later)[-1]) == (6, ["West", "Bray", 420, 505])


@pytest.mark.parametrize("amounts", [(5, 7, 2, 14), (200, 300, 500, 1000)])
def test_a_small_total_is_dropped(amounts):
    assert len(cl.wrangle(sheet("Item|Qty\nPens|{}\nInk|{}\nPads|{}\nTotal|{}".format(*amounts))).frame) == 3


def test_a_total_that_does_not_add_up_stays_as_a_doubt():
    result = cl.wrangle(sheet("Item|Qty\nPens|512\nInk|733\nPads|211\nTotal|1400"))
    assert (len(result.frame), doubted(result)) == (4, ["raw!B5"])


def test_captions_above_a_table_are_no_header():
    result = cl.wrangle(sheet(f"Report:|Payroll\nPrinted:|2026-03-01\nBy:|Al\n\n{STAFF}"))
    assert (list(result.frame.columns), len(result.frame)) == (["Name", "Dept", "Pay"], 3)


def test_the_column_of_names_on_a_turned_sheet_is_not_folded():
    turned = "Region|North||South|\nCity|Oslo|Bodo|Rome|Bari\nSales|120|455|310|278"
    assert len(cl.wrangle(sheet(turned), together=["B1:B3", "D1,E2:E3"]).frame) == 4


def test_typed_rows_may_leave_out_the_labels_of_a_fold():
    wide = "City|Jan|Feb|Mar\nOslo|11|25|37\nRome|44|58|61"
    assert rows(cl.wrangle(sheet(wide), [["Oslo", 11], ["Rome", 58]]))[2:4] == [["Oslo", 37], ["Rome", 44]]


def test_a_field_of_a_cell_is_no_item_of_a_list():
    people = "Name|Age\nSmith, Ann|31\nJones, Bo|45\nWu, Cy|28"
    assert rows(cl.wrangle(sheet(people), [["Smith", 31], ["Jones", 45]])) == [["Smith", 31], ["Jones", 45], ["Wu", 28]]


@pytest.mark.parametrize("typed", [["Ann Smith", "Bo Jones"], ["A. Smith", "B. Jones"]])
def test_the_sources_of_a_joined_cell_are_not_dropped(typed):
    assert cl.wrangle(sheet(NAMES), [[typed[0], 31], [typed[1], 45]]).dropped.empty


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (STAFF, f"Staff list\n\n{STAFF}"),
        (STAFF, "Name|Ann|Bo\nDept|HR|IT\nPay|3100|4250"),
        (COSTS, COSTS.replace("Mar|Total", "Budget|Total")),
        (BLOCKS, BLOCKS.replace("South\nProduct|Jan|Feb", "South\nProduct|Staff|Rent")),
    ],
)
def test_a_changed_layout_is_refused_by_a_saved_model(before, after, tmp_path):
    cl.wrangle(sheet(before)).model.save(tmp_path / "tidy.pl")
    with pytest.raises(cl.BadInput, match=r"Step \d .* does not fit"):
        cl.load(tmp_path / "tidy.pl").apply(sheet(after))


def test_rows_that_a_model_has_no_step_for_are_doubts():
    later = cl.wrangle(sheet(STAFF)).model.apply(sheet(f"{STAFF}\n{STAFF}\nPrinted by Al"))
    assert doubted(later) == ["raw!C5", "raw!A9"]


def test_subtitles_that_a_fold_loses_are_doubts():
    model = cl.wrangle(sheet("|2021|2022|2023\nOslo|120|455|310\nRome|278|911|64")).model
    later = model.apply(sheet("|2021|2022\nNorth\nOslo|120|455\nSouth\nRome|278|911"))
    assert doubted(later) == ["raw!A2", "raw!A4"]


def test_sections_under_a_header_of_two_levels_are_not_turned_into_empty_columns():
    result = cl.wrangle(
        sheet(
            "|Jan||Feb|\nEmployee|Plan|Actual|Plan|Actual\nSales\nAnn|157|85|155|150\nBo|144|84|80|93\nCy|148|105|117|113"
            "\nSupport\nDi|168|123|126|128\nEd|138|129|156|151\nFay|-|144|135|110"
            "\nFinance\nGus|135|146|150|-\nHal|133|120|128|155"
        )
    )
    assert rows(result)[0] == ["Sales", "Ann", "Jan", 157, 85]
