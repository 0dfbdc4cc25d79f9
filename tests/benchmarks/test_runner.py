import json
import shutil
import subprocess
import sys
from pathlib import Path

RUNNER = Path(__file__).parents[2] / "benchmarks" / "__main__.py"


def test_modules_with_a_run_function_are_found_run_and_shown(tmp_path):
    (folder := tmp_path / "benchmarks").mkdir()
    shutil.copy(RUNNER, folder)
    (folder / "__init__.py").touch()
    (folder / "helper.py").write_text("raise SystemExit('A module with no run() is not imported.')")
    (folder / "first.py").write_text("def run(quick): return [{'quick': quick, 'seconds': 0.123456}, {'other': 1}]")
    (folder / "second.py").write_text("def run(quick): return [{'rows': 2}]")

    def bench(*arguments):
        command = [sys.executable, "-m", "benchmarks", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    shown = bench("--quick", "--json", "out.json").stdout.split()
    assert {"first", "second", "0.123", "other"} <= set(shown)
    measured = {"first": [{"quick": True, "seconds": 0.123456}, {"other": 1}], "second": [{"rows": 2}]}
    assert json.loads((tmp_path / "out.json").read_text()) == measured
    assert "first" not in bench("second").stdout
    assert "'first', 'second'" in bench("helper").stderr
