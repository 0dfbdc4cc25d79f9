"""--watch gives at each save what a run of its own would."""

import os
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

from cellogic.cli import watching
from cellogic.cli.demo import ice_cream


@pytest.fixture
def on_saving(cellogic, monkeypatch):
    """Watch input.xlsx, save `then` over `first`, and press Ctrl-C after the second run. Gives that run's rows."""

    def run(first, then, verb, *options):
        first.save("input.xlsx")
        is_saved = False

        def wait(_seconds):
            nonlocal is_saved
            if not is_saved:
                then.save("input.xlsx")
                os.utime("input.xlsx", (1, 1))
                Path("out.csv").unlink()
                is_saved = True
            elif Path("out.csv").exists():
                raise KeyboardInterrupt

        monkeypatch.setattr(watching, "time", SimpleNamespace(sleep=wait))
        cellogic(verb, "input.xlsx", *options, "-o", "out.csv", "--watch", status=130)
        return pd.read_csv("out.csv")

    return run


def test_check_finds_a_fault_that_was_typed_in_later(on_saving):
    assert on_saving(ice_cream.invoices(), ice_cream.retyped_invoices(), "check")["cell"].tolist() == ["invoices!D6"]


def test_cluster_keeps_to_your_own_rules(on_saving):
    Path("rules.lp").write_text(":- in_cluster(2, C), in_cluster(6, C).")  # two quiet days
    days = ice_cream.colored_days()
    clusters = on_saving(days, days, "cluster", "--rules", "rules.lp").iloc[:, -1]
    assert clusters[0] != clusters[4]
