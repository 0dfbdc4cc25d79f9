"""Installs outside the checkout.

Nothing is downloaded: a new environment gets links to this one's copies of what the install requires, and no others.
"""

import os
import re
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import distribution, distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from cellogic.engines import swipl_path

ROOT = Path(__file__).parents[2]
SALES = "flavor,tubs\nlemon,5\nlemon,70\nmint,6\nmint,80\nlemon,40\n"


def install(requirement, folder, environment=None):
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    (builders := packages / "builders.pth").write_text(sysconfig.get_path("purelib"))
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed", "--no-compile"]
    pip = [folder / "bin" / "python", "-m", "pip", "install", "-q", *offline, requirement]
    subprocess.run(pip, env=environment, check=True)
    builders.unlink()
    link_requirements(next(distributions(name="cellogic", path=[str(packages)])), packages)
    return packages / "cellogic"


def link_requirements(package, packages):
    for requirement in map(Requirement, package.requires or []):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            needed = distribution(requirement.name)
            for top in {file.parts[0] for file in needed.files} - {"..", "__pycache__"}:
                if not (packages / top).exists():
                    (packages / top).symlink_to(needed.locate_file(top))
            link_requirements(needed, packages)


def with_prolog():
    """A plain install has no janus, so it must choose its own bridge."""
    return os.environ | {"CELLOGIC_SWIPL": str(swipl_path()), "CELLOGIC_BRIDGE": ""}


def cellogic(folder, *arguments, environment):
    command = [folder / "bin" / "cellogic", *arguments]
    return subprocess.run(
        command, cwd=folder, env=environment, input=SALES, capture_output=True, text=True, timeout=300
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
def test_an_install_holds_the_logic_programs_and_runs_the_demo(origin, request, repository, tmp_path):
    requirement = request.getfixturevalue("wheel") if origin == "wheel" else f"git+{repository.as_uri()}"
    package = install(requirement, tmp_path)
    programs = [file for folder in ("prolog", "asp") for file in (repository / folder).rglob("*") if file.is_file()]
    assert programs
    assert [file for file in programs if not (package / file.relative_to(repository)).exists()] == []

    where = [tmp_path / "bin" / "python", "-c", "import cellogic; print(cellogic.__path__[0])"]
    assert subprocess.check_output(where, cwd=tmp_path, text=True).strip() == str(package)
    environment = with_prolog()
    done = cellogic(tmp_path, "demo", environment=environment)
    assert done.returncode == 0, done.stdout + done.stderr
    assert 'Milk is "organic"' in done.stdout

    (tmp_path / "bk.pl").write_text("parent(a, b). parent(b, c). parent(c, d).")
    (tmp_path / "exs.pl").write_text("pos(child(b, a)). pos(child(d, c)). neg(child(a, b)). neg(child(c, a)).")
    done = cellogic(tmp_path, "learn", ".", environment=environment)
    assert "child(A, B) :- parent(B, A)." in done.stdout, done.stderr


def test_without_an_extra_its_feature_says_how_to_get_it(wheel, tmp_path):
    install(wheel, tmp_path)
    model = ROOT / "tests/stored/version1/patterns/model.pl"
    commands = {
        "page": ["serve"],
        "plot": ["cluster", "-", "-k2", "--plot=clusters.png"],
        "dask": ["apply", model, "part*.csv", "-o", "out", f"--scheduler={tmp_path / 'scheduler'}"],
    }
    (tmp_path / "part1.csv").write_text("Flavor,Sugar,Fat\nfig,20,0.5\n")
    for extra, arguments in commands.items():
        done = cellogic(tmp_path, *arguments, environment=with_prolog())
        assert done.returncode
        assert re.fullmatch(rf"Error: .* needs the extra `{extra}`.*pip install .*\[{extra}\]'\n", done.stderr)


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


def test_the_prolog_pack_has_the_version_of_the_python_package():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert f"version('{version}')." in (ROOT / "pack.pl").read_text()
