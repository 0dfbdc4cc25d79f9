"""Fixtures that run the real programs beside cellogic: LibreOffice and plain SWI-Prolog."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from cellogic.engines import swipl_path

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def _fail_skip_in_ci(report):
    """A laptop may lack LibreOffice. In CI a skip would hide a missing install step."""
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"No test may skip in CI: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_skip_in_ci((yield))


@pytest.fixture(scope="session")
def soffice(tmp_path_factory):
    """`soffice(path, "xlsx")` has LibreOffice open a file and save it in that format, and gives the new path."""
    program = shutil.which("soffice") or shutil.which("libreoffice")
    if not program:
        pytest.skip("LibreOffice is not installed")
    # With a shared profile, a second LibreOffice hands its job to the first and exits without doing it.
    profile = f"-env:UserInstallation={tmp_path_factory.mktemp('libreoffice').as_uri()}"

    def convert(path, to):
        folder = tmp_path_factory.mktemp("converted")
        command = [program, profile, "--headless", "--convert-to", to, "--outdir", folder, path]
        done = subprocess.run(command, capture_output=True, text=True, timeout=180)
        converted = folder / f"{Path(path).stem}.{to.partition(':')[0]}"
        assert converted.exists(), f"LibreOffice could not convert {path}: {done.stdout}{done.stderr}"
        return converted

    return convert


@pytest.fixture(scope="session")
def swipl():
    """`swipl(goal, *files)` consults the files in plain swipl, with the checkout as a pack, and gives what it prints.

    A goal that fails, an error and a warning all fail the test.
    """
    program = swipl_path()

    def run(goal, *files):
        start = "current_prolog_flag(argv, [Pack|Files]), pack_attach(Pack, []), maplist(consult, Files)"
        flags = ["-q", "-f", "none", "--no-packs", "--on-warning=status", "--on-error=status"]
        done = subprocess.run(
            [program, *flags, "-g", start, "-g", goal, "-t", "halt", "--", ROOT, *files],
            env=os.environ | {"LC_ALL": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert done.returncode == 0, f"swipl failed on {goal}:\n{done.stdout}{done.stderr}"
        return done.stdout

    return run
