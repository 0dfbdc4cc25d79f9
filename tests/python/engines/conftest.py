from pathlib import Path

import pandas as pd
import pytest

from cellogic import Workbook
from cellogic.engines import Deadline, Term, ask

GOALS = str(Path(__file__).with_name("goals"))


@pytest.fixture(scope="session")
def goals():
    """The library of test goals."""
    return GOALS


@pytest.fixture(scope="session")
def call():
    """`call("echo", 1)` asks a goal of goals.pl, and gives the Answer."""
    return lambda *goal, seconds=30, **options: ask(GOALS, Term(*goal), Deadline(seconds), **options)


@pytest.fixture(scope="session")
def table():
    return lambda **columns: Workbook({"t": pd.DataFrame(columns)}).tables["t"]


@pytest.fixture(scope="module", params=["chosen", "pyswip"])
def either_bridge(request):
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "pyswip":
            patch.setenv("CELLOGIC_BRIDGE", "pyswip")
        yield
