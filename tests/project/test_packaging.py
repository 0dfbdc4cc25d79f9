"""Installs outside the checkout. Each new environment borrows this one's dependencies, so nothing is downloaded."""

import ast
import json
import os
import re
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from cellogic.engines import swipl_path

ROOT = Path(__file__).parents[2]
SALES = "flavor,tubs\nlemon,5\nlemon,70\nmint,6\nmint,80\nlemon,40\n"


def install(requirement, folder, environment=None):
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed", "--no-compile"]
    pip = [folder / "bin" / "python", "-m", "pip", "install", "-q", *offline, requirement]
    subprocess.run(pip, env=environment, check=True)
    return packages / "cellogic"


def cellogic(folder, *arguments, environment):
    command = [folder / "bin" / "cellogic", *arguments]
    return subprocess.run(
        command, cwd=folder, env=environment, input=SALES, capture_output=True, text=True, timeout=120
    )


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    """Built from the sdist, so that a file missing from either one shows."""
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", folder], cwd=repository, check=True
    )
    build = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([*build, "--no-cache-dir", *folder.glob("*.tar.gz")], cwd=folder, check=True)
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_install_holds_the_logic_programs_and_learns(origin, request, repository, tmp_path):
    requirement = request.getfixturevalue("wheel") if origin == "wheel" else f"git+{repository.as_uri()}"
    package = install(requirement, tmp_path)
    programs = [file for folder in ("prolog", "asp") for file in (repository / folder).rglob("*") if file.is_file()]
    assert programs
    assert [file for file in programs if not (package / file.relative_to(repository)).exists()] == []

    where = [tmp_path / "bin" / "python", "-c", "import cellogic; print(cellogic.__path__[0])"]
    assert subprocess.check_output(where, cwd=tmp_path, text=True).strip() == str(package)
    environment = os.environ | {"CELLOGIC_SWIPL": str(swipl_path())}
    done = cellogic(tmp_path, "select", "-", "--wanted=2,3", "--unwanted=4,5", "--json", environment=environment)
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads(done.stdout)["sheet_rows"] == [2, 3, 6]


def test_without_prolog_the_install_works_and_the_first_call_says_how_to_get_it(wheel, tmp_path):
    bare = {"PATH": str(tmp_path / "bin"), "HOME": str(tmp_path)}
    install(wheel, tmp_path, bare)
    assert cellogic(tmp_path, "tables", "-", environment=bare).returncode == 0

    done = cellogic(tmp_path, "select", "-", "--wanted=2,3", environment=bare)
    assert done.returncode == 1
    assert re.fullmatch(r"Error: .*SWI-Prolog.*install.*\n", done.stderr, re.IGNORECASE)

    done = cellogic(tmp_path, "doctor", environment=bare)
    assert done.returncode == 1
    assert "install" in done.stdout.lower()


OWN_PACKAGES = ("cellogic", "benchmarks", "tests", "tools")


def imported_distributions(folder):
    names = set()
    for node in (node for file in folder.rglob("*.py") for node in ast.walk(ast.parse(file.read_bytes()))):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            names.add(node.module)
    tops = {name.partition(".")[0] for name in names} - {*sys.stdlib_module_names, *OWN_PACKAGES}
    distributions = packages_distributions()
    return {normalized(distributions.get(top, [top])[0]) for top in tops}


def normalized(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def test_every_import_is_a_declared_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    runtime = set(map(normalized, project["dependencies"] + extras["janus"] + extras["plot"]))
    assert imported_distributions(ROOT / "python") - runtime == set()
    development = runtime | set(map(normalized, extras["dev"]))
    assert (imported_distributions(ROOT / "tests") | imported_distributions(ROOT / "benchmarks")) - development == set()


def test_the_prolog_pack_has_the_version_of_the_python_package():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert f"version('{version}')." in (ROOT / "pack.pl").read_text()
