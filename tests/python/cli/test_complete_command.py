from pathlib import Path

import pandas as pd

SALES = "June,July,Total\n31,52,83\n84,17,101\n59,93,152\n47,38,85\n66,,141\n72,24,96\n28,61,89\n55,,\n"


def test_complete_says_where_each_cell_came_from_and_its_model_applies(cellogic):
    Path("summer.csv").write_text(SALES)
    shown = cellogic("complete", "summer.csv", "-o", "full.csv", "--save-model", "summer.pl").out
    assert "3 filled cells" in shown and "derived from a prediction" in shown
    full = pd.read_csv("full.csv")
    assert full.July[4] == 75 and (full.Total == full.June + full.July).all()
    assert cellogic("apply", "summer.pl", "summer.csv", "--json").json["rows"] == full.to_dict("records")
    assert "derived from a prediction" in cellogic("apply", "summer.pl", "summer.csv").out

    cells = cellogic("complete", "summer.csv", "--target", "July", "--json").json["cells"]
    assert [(cell["cell"], cell["how"]) for cell in cells] == [("summer!B6", "derived"), ("summer!B9", "predicted")]
    assert cells[1]["low"] <= cells[1]["value"] <= cells[1]["high"]
