import subprocess

import pandas as pd
import pytest

import cellogic as cl
from cellogic.cli import main
from cellogic.engines import prolog_root, swipl_path

STOCK = "Stock\n[dry]\n  tea: 4 kg\n  rice: 12 kg\n[cold]\n  peas: 7 kg\n  cod: 30 kg\n"
FIRST = [["dry", "tea", "4"], ["dry", "rice", "12"], ["cold", "peas", "7"]]
ALL = [*FIRST, ["cold", "cod", "30"]]


@pytest.fixture(scope="module")
def model():
    return cl.extract(STOCK, FIRST, columns=["shelf", "item", "kg"]).model


def rows(result):
    return result.frame.to_numpy().tolist()


def test_a_saved_model_reads_another_text(model, tmp_path):
    model.save(tmp_path / "stock.pl")
    loaded = cl.load(tmp_path / "stock.pl")
    assert rows(loaded.apply("Stock\n[top]\n  oats: 2 kg")) == [["top", "oats", "2"]]
    assert loaded.explain() == model.explain()


@pytest.mark.parametrize(("old", "new"), [("trim", "halt"), ("start", "below"), (", 1)", ", random(9))")])
def test_a_damaged_model_is_refused(model, tmp_path, old, new):
    model.save(path := tmp_path / "stock.pl")
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(cl.BadInput, match="damaged"):
        cl.load(path)


def test_the_printed_program_runs_in_plain_prolog(model, tmp_path):
    (tmp_path / "stock.pl").write_text(f":- use_module('{prolog_root() / 'cellogic'}').\n{model.prolog}\n")
    goal = r'records("Stock\n[top]\n  oats: 2 kg", Rows), print(Rows)'
    ran = subprocess.run(
        [swipl_path(), "-g", goal, "-t", "halt", tmp_path / "stock.pl"], capture_output=True, text=True
    )
    assert ran.stdout == '[["top","oats","2"]]', ran.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(tmp_path, encoding):
    (path := tmp_path / "stock.log").write_bytes(STOCK.replace("\n", "\r\n").encode(encoding))
    assert rows(cl.extract(path, FIRST)) == ALL


def test_a_workbook_stands_for_its_text_file(model, tmp_path):
    (path := tmp_path / "stock.txt").write_text(STOCK)
    assert rows(model.apply(cl.read(path))) == ALL


def test_a_mistyped_value_is_named():
    with pytest.raises(cl.BadInput, match=r"'ryce' \(field2 of example 2\)"):
        cl.extract(STOCK, [FIRST[0], ["dry", "ryce", "12"], FIRST[2]])


@pytest.mark.parametrize("example", [[], ["tea"], [["tea", "4"], ["rice"]], [["tea", None]], [[None]]])
def test_a_malformed_example_is_refused(example):
    with pytest.raises(cl.BadInput):
        cl.extract(STOCK, example)


def test_a_line_that_nearly_matches_is_a_doubt():
    lines = [f"10:0{n} login user=u{n}" for n in range(9)]
    model = cl.extract("\n".join(lines), [["u0"], ["u1"], ["u2"]]).model
    result = model.apply("\n".join([*lines[:5], "10:09 login", *lines[5:]]))
    assert any("line 6" in doubt.reason.lower() or doubt.cell == "records!A7" for doubt in result.doubts)


def test_rare_records_far_apart():
    lines = [f"{n} ERROR code {n % 97}" if n % 700 == 650 else f"{n} INFO code {n % 89}" for n in range(6000)]
    wanted = [line.split()[::3] for line in lines if "ERROR" in line]
    assert rows(cl.extract("\n".join(lines), wanted[:3])) == wanted


def test_the_command_learns_and_replays(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "stock.txt").write_text(STOCK)
    examples = [f"--example={','.join(row)}" for row in FIRST]
    commands = {
        "a.csv": ["extract", "stock.txt", *examples, "--save-model", "m.pl"],
        "b.csv": ["apply", "m.pl", "stock.txt"],
    }
    for name, arguments in commands.items():
        with pytest.raises(SystemExit) as stopped:
            main([*arguments, "-o", name])
        assert stopped.value.code == 0
        assert (tmp_path / name).read_text("utf-8-sig").splitlines()[1:] == [",".join(row) for row in ALL]


def test_a_footer_that_gives_a_record_is_a_doubt():
    model = cl.extract("item a: 1\nitem b: 2\nitem c: 3\nitem d: 4", [["1"], ["2"], ["3"]]).model
    result = model.apply("".join(f"item x: {n}\n" for n in range(8)) + "total: 28")
    assert [doubt.cell for doubt in result.doubts if "footer" in doubt.reason] == ["records!A10"]


def test_a_frames_whole_numbers_and_days_are_spelled_as_in_the_text():
    text = "2024-01-02 tea: 4 kg\n2024-01-05 rice:\n2024-02-07 salt: 7 kg\n2024-03-01 oil: 12 kg"
    days = pd.to_datetime(["2024-01-02", "2024-01-05", "2024-02-07"])
    example = pd.DataFrame({"day": days, "item": ["tea", "rice", "salt"], "kg": [4, None, 7]})
    assert rows(cl.extract(text, example, columns=example.columns))[-1] == ["2024-03-01", "oil", "12"]


def test_a_decimal_point_that_the_text_has_is_kept():
    assert rows(cl.extract("tea 4.0\nrice 2.0\noil 1.5", [["tea", 4.0], ["rice", 2.0]]))[-1] == ["oil", "1.5"]
