import signal
import subprocess
import sys

import pandas as pd
import pytest

import cellogic as cl

JUNE = [["Flavor", "Jun", "Jul"], ["lemon", 61, 74], ["mint", 38, 45], ["cherry", 12, 20]]
AUGUST = [["Flavor", "Aug", "Sep"], ["peach", 5, 6], ["mango", 7, 8]]
COMMAND = [sys.executable, "-m", "cellogic"]


@pytest.fixture(scope="module")
def recipe():
    tidy = cl.wrangle(cl.Workbook({"june": JUNE}), together=["A2,B1:B2", "A3,C1,C3"])
    name = list(tidy.workbook.tables)[-1]
    shouted = cl.transform(tidy.workbook, "Label", examples={2: "LEMON", 4: "MINT"}, table=name)
    return cl.Recipe([tidy, shouted])


def test_replays_from_its_file_on_a_sheet_of_another_name(recipe, tmp_path):
    recipe.save(tmp_path / "monthly.pl")
    result = cl.load(tmp_path / "monthly.pl").apply(cl.Workbook({"august": AUGUST}))
    assert result.frame["Label"].tolist() == ["PEACH", "PEACH", "MANGO", "MANGO"]


def test_a_step_reads_the_new_table_and_not_a_stale_one(recipe):
    stale = pd.DataFrame({"Flavor": ["old"], "Label": [None]})
    result = recipe.apply(cl.Workbook({"june": AUGUST, recipe.steps[1].reads: stale}))
    assert set(result.frame["Label"]) == {"PEACH", "MANGO"}


def test_names_the_step_and_the_column_that_do_not_fit():
    first = cl.transform(pd.DataFrame({"name": ["ab", "cd"], "big": ["AB", None]}))
    second = cl.transform(first.frame.assign(town=["x y", "z w"], end=["y", None]), "end")
    with pytest.raises(cl.BadInput, match=r"Step 2 \(transform\) does not fit.*'town'"):
        cl.Recipe([first, second]).apply(pd.DataFrame({"name": ["ef"]}))


@pytest.mark.parametrize("body", ["", "sheet(a).", "recipe_step(recipe, reads(''), makes('')).", "recipe_step(shell)."])
def test_a_damaged_recipe_is_refused(tmp_path, body):
    (tmp_path / "bad.pl").write_text(f"cellogic_model(recipe, 1).\n{body}")
    with pytest.raises(cl.BadInput, match="damaged recipe"):
        cl.load(tmp_path / "bad.pl")


def test_commands_record_a_recipe_that_apply_replays(tmp_path):
    (tmp_path / "may.csv").write_text("name,big,first\nann lee,ANN LEE,ann\nbo kim,,\n")
    (tmp_path / "june.csv").write_text("name\ncy roe\n")
    for line in (
        "transform may.csv --target big -o one.xlsx --recipe r.pl",
        "transform one.xlsx --target first -o two.xlsx --recipe r.pl",
        "apply r.pl june.csv -o out.csv",
    ):
        subprocess.run([*COMMAND, *line.split()], cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines() == ["name,big,first", "cy roe,CY ROE,cy"]


def test_watch_refreshes_the_result_and_outlives_a_refusal(tmp_path):
    source, result = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text("name,big\nann,ANN\nbo,\n")
    command = [*COMMAND, "transform", source, "-o", result, "--watch"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as watcher:
        try:
            seen = []
            for text in ("name,big\nann,\nbo,\n", "name,big\nann,ANN\ncy,\n", None):
                assert any(line.startswith("Watching") for line in watcher.stderr)
                seen.append(result.read_text().split()[-1])
                if text:
                    source.write_text(text)
        finally:
            watcher.send_signal(signal.SIGINT)
    assert seen == ["bo,BO", "bo,BO", "cy,CY"]


def test_a_second_try_replaces_the_step(recipe):
    again = cl.wrangle(cl.Workbook({"june": JUNE}), example=[["lemon", "Jun", 61]])
    assert [step.model for step in cl.Recipe([recipe.steps[0], again]).steps] == [again.model]
    retyped = cl.transform(again.workbook, "Label", examples={2: "Lemon", 4: "Mint"}, table="tidy")
    assert recipe.then(retyped).steps[1:] == cl.Recipe([retyped]).steps


def test_a_step_learned_on_an_exported_table_reads_the_tidy_one(recipe):
    flat = recipe.steps[0].model.apply(cl.Workbook({"june": JUNE})).frame
    shouted = cl.transform(cl.Workbook({"flat": flat}), "Label", examples={2: "LEMON", 4: "MINT"})
    result = cl.Recipe([recipe.steps[0], shouted]).apply(cl.Workbook({"august": AUGUST}))
    assert result.frame["Label"].tolist() == ["PEACH", "PEACH", "MANGO", "MANGO"]


def test_a_sheet_can_be_named(recipe):
    assert set(recipe.apply(cl.Workbook({"june": JUNE, "august": AUGUST}), sheet="august").frame["Label"]) == {
        "PEACH",
        "MANGO",
    }


def test_apply_exits_as_its_last_check_does(tmp_path):
    sales = pd.DataFrame({"cones": [3, 8, 9, 4, 6, 7], "price": [2.5, 1.75, 3.2, 2.1, 1.9, 2.85]})
    cl.Recipe([cl.check(sales.assign(total=sales.cones * sales.price))]).save(tmp_path / "r.pl")
    (tmp_path / "june.csv").write_text("cones,price,total\n2,1.5,4\n")
    assert subprocess.run([*COMMAND, "apply", "r.pl", "june.csv"], cwd=tmp_path, capture_output=True).returncode == 3
