import json

import pytest

import cellogic as cl
from cellogic.cli.demo import ice_cream

WIDE = [["Flavor", "Jun", "Jul"], ["Lemon", 61, 74], ["Mint", 38, 45], ["Fig", 12, 19]]


@pytest.fixture
def saved(tmp_path):
    cl.wrangle(cl.Workbook({"raw": WIDE}), together=["A2,B1:B2", "A3,C1,C3"]).model.save(tmp_path / "tidy.pl")
    return tmp_path / "tidy.pl"


def test_a_saved_model_takes_more_rows_and_more_months(saved):
    later = [["Flavor", "Jun", "Jul", "Aug"], *([f"No. {n}", n, n + 1, n + 2] for n in range(50))]
    frame = cl.load(saved).apply(cl.Workbook({"notes": [["Ask Ada"]], "August": later})).frame
    assert (len(frame), frame.iloc[-1].tolist()) == (150, ["No. 49", "Aug", 51])


def test_a_changed_layout_names_the_step(saved):
    with pytest.raises(cl.BadInput, match=r"Step 2 \(make a row of each .*\) does not fit"):
        cl.load(saved).apply(cl.Workbook({"raw": [["Shop", "Owner"], ["Rome", "Ada"]]}))


@pytest.mark.parametrize(
    "step", ["halt", "set_header(x)", "set_header(_)", "keep_columns([f(1)])", "[]", "lists:append"]
)
def test_a_step_that_is_no_operator_is_refused(saved, step):
    saved.write_text(f"{saved.read_text()}step({step}).\n")
    with pytest.raises(cl.BadInput, match="damaged model: step 3"):
        cl.load(saved)


PRINT_TABLE = "table_texts(Table, Names, Rows), writeq([Names|Rows])"


def as_texts(frame):
    return [list(frame.columns), *frame.astype(str).fillna("").to_numpy().tolist()]


def test_plain_swipl_learns_the_same_program_and_runs_it_to_the_same_table(swipl, tmp_path):
    ice_cream.colored_season().save(tmp_path / "season.xlsx")
    result = cl.wrangle(tmp_path / "season.xlsx")
    cl.kb(tmp_path / "season.xlsx").save(tmp_path / "kb.pl")
    (tmp_path / "tidy.pl").write_text(result.model.prolog)
    goal = (
        "raw_sheet(user, season, Sheet), sheet_clues(user, season, Clues),"
        "learn_wrangle(Sheet, Clues, [], learned(_, Steps, _)), print_steps(Steps), tidy(Sheet, Table),"
    )
    program, _, table = swipl(goal + PRINT_TABLE, tmp_path / "kb.pl", tmp_path / "tidy.pl").rpartition("\n")
    assert program == result.model.prolog
    assert json.loads(table) == as_texts(result.frame)


def test_plain_swipl_stacks_sheets(swipl, tmp_path):
    book = cl.Workbook({"north": WIDE, "south": WIDE[:3]})
    result = cl.wrangle(book, [["Lemon", "Jun", 61], ["Mint", "Jul", 45]])
    cl.kb(book).add(result.model).save(tmp_path / "kb.pl")
    goal = "raw_sheet(user, north, N), raw_sheet(user, south, S), tidy_sheets([north-N, south-S], Table),"
    assert json.loads(swipl(goal + PRINT_TABLE, tmp_path / "kb.pl")) == as_texts(result.frame)


PEOPLE = [["First", "Last"], ["Ann", "Smith"], ["Zoë", "O'Neil"], ["Cy", "Wu"]]
MIXED = [["Tea", "4"], ["Co,co,a", "none"], ["Mate", "17"]]
BLOCKS = [["North"], ["", "Jan", "Feb"], ["Tea", "4", "9"], [], ["South"], ["", "Mar", "Apr"], ["Tea", "6", "2"]]


@pytest.mark.parametrize(
    ("grid", "steps", "last_row"),
    [
        (
            PEOPLE,
            [
                "set_header(1)",
                'derive_column([named("First"), named("Last")], concatenation(chain(column(1), first_chars(1)), '
                'concatenation(constant("\'s "), column(2))))',
            ],
            ["Cy", "Wu", "C's Wu"],
        ),
        (MIXED, ['sift_rows(keep, at(1), has_pattern(",", 2))'], ["Co,co,a", "none"]),
        (MIXED, ['divide_column(at(1), has_pattern(",", 2))'], ["", "Mate", "17"]),
        (
            BLOCKS,
            ["stack_blocks(above(1), 1, own, [fold_columns(all_but([at(1)]), month)])"],
            ["South", "Tea", "Apr", "2"],
        ),
    ],
)
def test_steps_that_hold_programs_are_saved_and_printed(grid, steps, last_row, saved, swipl, tmp_path):
    start = saved.read_text().partition("\nheader(")[0].partition("\nstep(")[0]
    saved.write_text("\n".join([start, *(f"step({step})." for step in steps)]))
    cl.load(saved).save(tmp_path / "again.pl")
    book, model = cl.Workbook({"raw": grid}), cl.load(tmp_path / "again.pl")
    table = as_texts(model.apply(book).frame)
    assert (table[-1], len(model.explain().splitlines())) == (last_row, len(steps))
    cl.kb(book).add(model).save(tmp_path / "kb.pl")
    goal = "raw_sheet(user, raw, Sheet), tidy(Sheet, Table),"
    assert json.loads(swipl(goal + PRINT_TABLE, tmp_path / "kb.pl"))[-1] == last_row
