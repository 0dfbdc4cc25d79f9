import json
import shutil
from typing import NamedTuple

import pytest

from cellogic.cli import main
from cellogic.cli.demo import ice_cream


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(scope="session")
def sales_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("cli") / "sales.xlsx"
    ice_cream.colored_sales().save(path)
    return path


@pytest.fixture
def cellogic(sales_file, tmp_path, monkeypatch, capfd):
    """Run a command in this process, in a scratch folder with the demo's sales.xlsx, and check its exit status."""
    shutil.copy(sales_file, tmp_path)
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as stopped:
            main(arguments)
        outcome = Outcome(stopped.value.code, *capfd.readouterr())
        assert outcome.status == status, outcome
        return outcome

    return run
