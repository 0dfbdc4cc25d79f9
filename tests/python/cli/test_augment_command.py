import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def lake(tmp_path):
    random, folder = np.random.default_rng(0), tmp_path / "lake"
    folder.mkdir()
    shops = pd.DataFrame({"Shop ID": range(1, 41), "Seats": random.integers(5, 50, 40), "$Rent$": random.random(40)})
    sales = pd.DataFrame({"shop_id": random.integers(1, 41, 120)})
    sales["cones"] = 3 * shops.Seats.to_numpy()[sales.shop_id - 1] + random.integers(0, 40, 120)
    shops.to_csv(folder / "shops.csv", sep=";", index=False)
    sales.to_csv(folder / "sales.csv", index=False)


def test_a_folder_gives_a_table_a_picture_and_a_model(cellogic):
    options = "--keep", "shops.$Rent$", "--plot", "tree.svg", "--save-model", "model.pl", "--sql"
    shown = cellogic("augment", "lake", "--target", "cones", "-o", "out.csv", *options).out
    assert 'LEFT JOIN "shops"' in shown
    assert "for the base table alone" in shown
    assert "+ $Rent$" in Path("tree.svg").read_text()
    cellogic("apply", "model.pl", "lake", "-o", "again.csv")
    assert Path("again.csv").read_text() == Path("out.csv").read_text()
    assert list(pd.read_csv("out.csv")) == ["shop_id", "cones", "shops.Seats", "shops.$Rent$"]


def test_a_process_of_its_own_gives_the_same_without_importing_scikit_learn(cellogic, tmp_path):
    arguments = "augment", str(tmp_path / "lake"), "--target", "cones", "--json"
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "cellogic", *arguments], capture_output=True)
    assert json.loads(done.stdout)["search"] == cellogic(*arguments).json["search"]
    assert b"lightgbm.basic" in done.stderr and b"sklearn.base" not in done.stderr


def test_bars_and_edits_show_in_json(cellogic):
    def search(*options):
        return cellogic("augment", "lake", "--target", "cones", "--json", *options).json["search"]

    assert search("--barred", "shops")["steps"][0]["reason"] == "it is barred"
    assert search("--rescore", "sales.shop_id", "shops.Shop ID", "0.2")["trees"][0]["joins"] == []
    assert "no tree 2" in cellogic("augment", "lake", "--target", "cones", "--tree", "2", status=1).err
