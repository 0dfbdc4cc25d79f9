import gc
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pyarrow.parquet
import pytest

import cellogic as cl
from cellogic.cells.options import ReadOptions
from cellogic.tasks.parts import files, slices
from cellogic.tasks.parts.files import apply_to_files


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()


@pytest.fixture(scope="module")
def every_row(load):
    return load(
        "select",
        """relation(t, table(t, header, [column(id, integer)])). output(t, [id]).
        query(t, [[value(id, filled)]], []).""",
    )


@pytest.fixture(scope="module")
def in_march(load):
    return load(
        "select",
        """relation(t, table(t, header, [column(id, integer), column(v, date)])). output(t, [id, v]).
        query(t, [[value(v, during(month(3)))]], []).""",
    )


def write(*texts):
    for number, text in enumerate(texts):
        Path(f"in/{number}.csv").write_text(text, newline="")


def column_parts(*parts):
    """Files with an id and a column `v`. Gives the table that they are as one file."""
    ids = iter(range(1, 1000))
    bodies = ["".join(f"{next(ids)};{cell}\n" for cell in cells) for cells in parts]
    write(*(f"id;v\n{body}" for body in bodies))
    Path("whole.csv").write_text("id;v\n" + "".join(bodies))
    return cl.read("whole.csv")


def written(model, pattern="in/*.csv", **options):
    apply_to_files(model, pattern, "out", suffix=".parquet", **options)
    return pd.read_parquet("out", dtype_backend="numpy_nullable")


def values(series):
    return [None if pd.isna(value) else value for value in series.tolist()]


def doubts():
    return pd.read_csv("out/_cellogic/doubts.csv").to_numpy().tolist()


@pytest.mark.parametrize(
    "parts",
    [
        [["03/04/2024", "05/06/2024"], ["", ""], ["25/03/2024"]],
        [["1.234", "2.500"], ["1,5"]],
        [["1", "2"], ["", "4"], ["NA", "NA"]],
        [["", ""], ["1", "2"], ["2,5"]],
        [["12345", "23456"], ["00412", "NA"]],
        [["2024-01-01"], ["2024-01-02 10:30"]],
        [["$5", "$6"], ["€7", "€8"]],
        [["true", "false"], [""]],
        [["1", "2"], ["true", "false"]],
        [["true", "false", "true"], ["maybe"]],
        [["NA"], ["Oslo"]],
        [[""], [""]],
    ],
)
def test_a_column_is_typed_as_in_one_file(every_row, parts):
    whole = column_parts(*parts).table().frame
    assert values(written(every_row)["v"]) == values(whole["v"])
    schemas = [pyarrow.parquet.read_schema(f"out/part-0000{n}.parquet") for n in range(len(parts))]
    assert all(schema.equals(schemas[0]) for schema in schemas)


@pytest.mark.parametrize(
    "parts",
    [
        [["1,50", "2"], ["NA", "-"]],
        [["$5", "$6"], ["$7"]],
        [["5%"], ["6%"]],
        [["1.234", "2.500"], ["1,5"]],
        [["03/04/2024"], ["25/03/2024"]],
        [["12345"], ["00412"]],
    ],
)
def test_a_reshaping_keeps_the_rows_and_the_text_that_it_keeps_in_one_file(load, parts):
    model = load("wrangle", 'sheet(t). step(set_header(1)). step(fold_columns(all_but([named("id")]))).')
    whole = model.apply(column_parts(*parts)).frame
    assert [values(each) for _, each in written(model).items()] == [values(each) for _, each in whole.items()]


def test_a_part_with_only_a_remark_leaves_the_numbers_numbers(load):
    model = load(
        "select",
        """relation(t, table(t, header, [column(v, integer)])). output(t, [v]).
        query(t, [[value(v, at_least(3))]], []).""",
    )
    column_parts(["1", "2", "3", "4"], ["pending"])
    assert written(model)["id"].tolist() == [3, 4]


def test_dates_that_no_part_settles_are_refused_where_read_and_else_kept_as_typed(in_march, every_row):
    column_parts(["03/04/2024"], ["05/03/2024"], ["01/01/2024"])
    with pytest.raises(cl.BadInput, match="--dayfirst"):
        written(in_march)
    assert written(in_march, options=ReadOptions(dayfirst=True))["id"].tolist() == [2]
    assert written(every_row)["v"].tolist() == ["03/04/2024", "05/03/2024", "01/01/2024"]


def test_parts_that_disagree_on_the_order_of_dates_are_never_guessed(in_march):
    column_parts(["25/03/2024"], ["03/25/2024"])
    with pytest.raises(cl.BadInput, match=r"orders of day and month in .*0\.csv and in .*1\.csv"):
        written(in_march)


def test_doubts_name_the_cell_in_its_own_file(surnames):
    write("Report\n\nname,n\nAnn Lee,1\n\nCher,2\n", "name,n\n", "N,Name,\n3,Bo Ray\n4,Sting\n")
    summary = apply_to_files(surnames, "in/*.csv", "out")
    assert [cell for cell, _ in doubts()] == ["0!C6", "2!C3"] == [doubt.cell for doubt in summary.first_doubts]
    assert cl.read("out/part-00001.csv").table().frame["last"].tolist()[0] == "Ray"


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_long_text_file_is_cut_between_records(surnames, monkeypatch, end):
    notes = ['"two\nlines, ""quoted"""', '5" pipe', "", "plain"]
    rows = [f"Ann Lee{n};{notes[n % 4]};{n}" if n % 7 else "Cher;;" for n in range(1, 90)]
    write(end.join(["sep=;", "Buyers", "", "name;note;n", *rows[:40], "", *rows[40:], ""]))
    whole = surnames.apply("in/0.csv")
    monkeypatch.setattr(slices, "MOST_BYTES", 300)
    frame = written(surnames)
    assert len(json.loads(Path("out/_cellogic/run.json").read_text())["files"]) > 5
    assert [values(frame[name]) for name in frame] == [values(whole.frame[name]) for name in whole.frame]
    assert sorted(doubts()) == sorted([doubt.cell, doubt.reason] for doubt in whole.doubts)


def test_parquet_is_sliced_across_row_groups_and_in_natural_order(surnames, people, monkeypatch):
    people[:200].to_parquet("in/p2.parquet", row_group_size=70)
    people[200:].to_parquet("in/p10.parquet")
    monkeypatch.setattr(slices, "MOST_ROWS", 50)
    frame, whole = written(surnames, "in/*.parquet"), surnames.apply(people).frame
    assert [values(frame[name]) for name in frame] == [values(whole[name]) for name in whole]
    assert [cell for cell, _ in doubts()] == ["p2!D9", "p2!D132", "p10!D41"]


def test_finished_slices_do_not_stay_in_memory(surnames, monkeypatch):
    frame = pd.DataFrame({"name": "Ann Lee", "note": "x" * 100}, range(240_000))
    frame.to_parquet("in/a.parquet")
    monkeypatch.setattr(slices, "MOST_ROWS", 30_000)
    before = pyarrow.total_allocated_bytes()
    gc.disable()  # when it would run by itself is a matter of chance
    try:
        apply_to_files(surnames, "in/a.parquet", "out")
        assert pyarrow.total_allocated_bytes() - before < frame.memory_usage().sum() / 2
    finally:
        gc.enable()


def test_text_stays_text(surnames):
    names = ["=1+1 a", "007", "c '),halt(1),x('", "@SUM(A1)"]
    pd.DataFrame({"name": names}).to_parquet("in/a.parquet")
    assert written(surnames, "in/a.parquet")["name"].tolist() == names
    pd.DataFrame({"name": ["=A1 x", "007 y"]}).to_parquet("in/a.parquet")
    apply_to_files(surnames, "in/a.parquet", "out", suffix=".csv")
    assert pd.read_csv("out/part-00000.csv", dtype=str)["name"].tolist() == ["'=A1 x", "007 y"]


@pytest.mark.parametrize(
    ("second", "message"),
    [("title,n\nA B,1\n", r"differ in their columns.*1\.csv"), ("", r"1\.csv: it is empty"), ('name,n\n"A', "quote")],
)
def test_a_bad_part_is_named_and_nothing_is_written(surnames, tmp_path, second, message):
    write("name,n\nAnn Lee,1\n", second)
    with pytest.raises(cl.BadInput, match=message):
        apply_to_files(surnames, "in/*.csv", "out")
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_only_an_earlier_result_is_replaced_and_only_by_a_whole_one(surnames, tmp_path, monkeypatch):
    write("name\nAnn Lee\n", "name\nBo Ray\n")
    apply_to_files(surnames, "in/*.csv", "out")
    apply_to_files(surnames, "in/1.csv", "out")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["_cellogic", "part-00000.csv"]

    def interrupted(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(files, "_gather_doubts", interrupted)
        apply_to_files(surnames, "in/*.csv", "out")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "out"]
    assert "Ray" in (tmp_path / "out/part-00000.csv").read_text()

    (tmp_path / "link").symlink_to("in")
    for pattern, folder in [("in/*.csv", "in"), ("in/*.csv", "link"), ("in/*.csv", "."), ("out/*.csv", "out")]:
        with pytest.raises(cl.BadInput, match="holds an input"):
            apply_to_files(surnames, pattern, folder)
    (tmp_path / "out/mine.txt").write_text("keep")
    with pytest.raises(cl.BadInput, match=r"holds mine\.txt"):
        apply_to_files(surnames, "in/*.csv", "out")


def test_the_command_streams_where_dask_is_not_installed(surnames, people):
    people.to_parquet("in/a.parquet")
    surnames.save("last.pl")
    script = "import sys; sys.modules.update(dask=None, distributed=None); from cellogic.cli import main; main()"
    command = [sys.executable, "-c", script, "apply", "last.pl", "in/*.parquet", "-o", "out/", "--json"]
    report = json.loads(subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stdout)
    assert (report["rows_written"], report["doubt_count"], report["written"]) == (240, 3, ["out/part-00000.parquet"])


@pytest.mark.parametrize(
    ("kind", "rows", "expected"),
    [
        ("number", "a 58;58,0\nb 7;7,5\nc 9;", [58, 7.5, 9]),
        (
            "date",
            "a 2024-01-08;08/01/2024\nb 2023-11-25;26/11/2023\nc 2022-03-14;",
            pd.to_datetime(["2024-01-08", "2023-11-26", "2022-03-14"]).tolist(),
        ),
    ],
)
def test_kept_examples_of_a_text_file_count_by_their_values(load, kind, rows, expected):
    model = load(
        "transform",
        f"""source(table(t, header, [column(note, text), column(v, {kind})])). typed([]).
        fill(v, {kind}, skip_blanks, [note], chain(column(1), word(2))).""",
    )
    Path("in/t.csv").write_text(f"note;v\n{rows}\n")
    summary = apply_to_files(model, "in/*.csv", "out", suffix=".parquet")
    assert pd.read_parquet("out")["v"].tolist() == expected
    assert [doubt.cell for doubt in summary.first_doubts] == ["t!B3"]
    assert [change.cell for change in model.apply("in/t.csv").changes] == ["t!B4"]
