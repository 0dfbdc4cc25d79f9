"""What `./run` decides. The installers are scripts that log their calls; .ci/run goes through the real ones."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


class Machine:
    def __init__(self, folder):
        self.checkout, self.programs, self.log = folder / "the checkout", folder / "bin", folder / "log"
        self.script(self.checkout / ".venv/bin/pip")
        (self.checkout / ".venv/bin/python").symlink_to(shutil.which("true"))
        self.script(self.checkout / ".venv/bin/cellogic", 'echo "$PWD $*"; cat')
        for name in ("run", "pyproject.toml"):
            shutil.copy(ROOT / name, self.checkout)
        self.programs.mkdir()
        for name in ("bash", "cat", "cksum", "cp", "dirname", "id", "readlink", "rm", "uname"):
            (self.programs / name).symlink_to(shutil.which(name))

    def script(self, path, body=""):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#!/bin/sh\necho "{path.name} $*" >>"{self.log}"\n{body}\n')
        path.chmod(0o755)

    def run(self, *arguments):
        self.log.write_text("")
        command, environment = [self.checkout / "run", *arguments], {"PATH": str(self.programs)}
        done = subprocess.run(command, cwd=self.programs, env=environment, input="a,b", capture_output=True, text=True)
        self.calls = [line.split()[0] for line in self.log.read_text().splitlines()]
        return done


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_it_installs_once_and_again_when_the_project_file_changes(machine):
    machine.script(machine.programs / "swipl")
    done = machine.run("tables", "my file.csv")
    assert done.stdout == f"{machine.programs} tables my file.csv\na,b"
    assert machine.calls == ["pip", "pip", "cellogic"]

    assert machine.run("doctor").stderr == ""
    assert machine.calls == ["cellogic"]

    with (machine.checkout / "pyproject.toml").open("a") as file:
        file.write("\n")
    machine.run("doctor")
    assert machine.calls == ["pip", "pip", "cellogic"]


def test_a_failed_install_is_tried_again_but_janus_may_fail(machine):
    machine.script(machine.programs / "swipl")
    machine.script(machine.checkout / ".venv/bin/pip", "exit 1")
    assert machine.run("doctor").returncode == 1
    machine.script(machine.checkout / ".venv/bin/pip", 'case "$*" in *janus-swi) exit 1; esac')
    assert "Using pyswip" in machine.run("doctor").stderr
    assert machine.calls == ["pip", "pip", "cellogic"]


def test_when_conda_fails_it_says_so_first_and_uses_apt(machine):
    machine.script(machine.programs / "micromamba", "exit 1")
    machine.script(machine.programs / "sudo", '"$@"')
    machine.script(machine.programs / "apt-get", f'cp "{machine.programs}/sudo" "{machine.programs}/swipl"')
    done = machine.run("doctor")
    assert done.returncode == 0
    assert "Installing SWI-Prolog with" in done.stderr
    assert ("micromamba" in machine.calls) == ((platform.system(), platform.machine()) == ("Linux", "x86_64"))
    assert ("sudo" in machine.calls) == (os.getuid() != 0)


@pytest.mark.parametrize(
    ("command", "extras"),
    [
        ("", ""),
        ("select test --plotted.csv", ""),
        ("serve", "[page]"),
        ("cluster a.csv --plot a.png", "[plot]"),
        ("apply m.pl a.csv --scheduler=there", "[dask]"),
        ("test", "[dev]"),
    ],
)
def test_it_installs_the_extra_that_a_command_needs(machine, command, extras):
    machine.script(machine.programs / "swipl")
    assert machine.run(*command.split()).returncode == 0
    assert machine.log.read_text().splitlines()[0].endswith(f"-e {machine.checkout}{extras}")


def test_it_passes_over_a_python_that_is_too_old(machine):
    machine.script(machine.programs / "swipl")
    ready = (machine.checkout / ".venv").rename(machine.programs / "ready")
    machine.script(machine.programs / "python3", "exit 1")
    assert "needs Python 3.11 or later" in machine.run("demo").stderr
    machine.script(machine.programs / "python3.12", f'[ "$1" = -c ] || cp -R "{ready}" "$3"')
    assert machine.run("demo").returncode == 0
    assert machine.calls == ["python3", "python3.12", "python3.12", "pip", "pip", "cellogic"]


def test_it_installs_openmp_where_lightgbm_does_not_load(machine):
    machine.script(machine.programs / "swipl")
    (machine.checkout / ".venv/bin/python").unlink()
    machine.script(machine.checkout / ".venv/bin/python", "exit 1")
    assert "cellogic needs OpenMP" in machine.run("demo").stderr
    machine.script(machine.programs / "brew")
    assert machine.run("demo").returncode == 0
    assert "brew install libomp" in machine.log.read_text()


def test_with_no_installer_it_prints_the_command_to_run(machine):
    done = machine.run("demo")
    assert done.returncode == 1
    assert "install swi-prolog" in done.stderr
    assert machine.calls == []
