"""The linters, as `./run test` calls and configures them, fail on what they are there to catch."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests import run_checks

ROOT = Path(__file__).parents[2]


@pytest.fixture
def skeleton(tmp_path, monkeypatch):
    """The project's configuration around empty layers."""
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    layers = [init.relative_to(ROOT) for init in ROOT.glob("python/cellogic/*/__init__.py")]
    for init in [*layers, "python/cellogic/__init__.py", "benchmarks/__init__.py", "tools/__init__.py"]:
        (tmp_path / init).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / init).touch()
    monkeypatch.setattr(run_checks, "ROOT", tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "python"))
    return tmp_path


@pytest.mark.parametrize(
    ("linter", "source", "complaint"),
    [
        ("ruff check", "import os\n", "F401"),
        ("ruff format", "x=1\n", "x = 1"),
        ("mypy", "def untyped(x):\n    return x\n", "no-untyped-def"),
        ("import-linter", "import cellogic.core\n", "not allowed to import cellogic.core"),
    ],
)
def test_a_linter_fails_on_its_fault(linter, source, complaint, skeleton, capsys):
    assert run_checks.check(linter, run_checks.LINTERS[linter], capture=True) is None
    (skeleton / "python/cellogic/cells/faulty.py").write_text(source)
    assert run_checks.check(linter, run_checks.LINTERS[linter], capture=True) == linter
    assert complaint in capsys.readouterr().out


@pytest.mark.parametrize(("ci", "summary"), [("", "2 skipped"), ("true", "1 failed, 1 error")])
def test_a_skip_fails_in_ci_only(ci, summary, tmp_path):
    shutil.copy(ROOT / "tests" / "conftest.py", tmp_path)
    (tmp_path / "test_one.py").write_text("import pytest\ndef test_it(): pytest.skip()")
    (tmp_path / "test_all.py").write_text("import pytest\npytest.importorskip('not_installed')")
    command = [sys.executable, "-m", "pytest", "-q", "--continue-on-collection-errors"]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | {"CI": ci}, capture_output=True, text=True)
    assert summary in done.stdout
    assert bool(done.returncode) == bool(ci)
