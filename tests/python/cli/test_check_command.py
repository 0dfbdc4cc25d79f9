"""formulas and check."""

import openpyxl
import pytest

from cellogic.cli.demo import ice_cream


@pytest.fixture
def invoices(cellogic):
    ice_cream.invoices().save("invoices.xlsx")
    ice_cream.retyped_invoices().save("retyped.xlsx")


def test_formulas_writes_a_live_workbook_whose_model_checks_another(cellogic, invoices):
    cellogic("formulas", "invoices.xlsx", "-o", "live.xlsx", "--save-model", "live.pl")
    assert openpyxl.load_workbook("live.xlsx").active["D2"].value == "=B2*C2"
    [row] = cellogic("check", "retyped.xlsx", "--model", "live.pl", "--json", status=3).json["rows"]
    assert (row["cell"], row["value"], row["expected"]) == ("invoices!D6", 149.75, 194.75)


def test_the_exit_status_says_whether_a_cell_breaks_a_rule(cellogic, invoices):
    cellogic("check", "invoices.xlsx", "--save-model", "checks.pl")
    cellogic("apply", "checks.pl", "invoices.xlsx")
    assert "invoices!D6" in cellogic("apply", "checks.pl", "retyped.xlsx", status=3).out
    assert "invoices!D6" in cellogic("check", "retyped.xlsx", "-o", "out.xlsx", status=3).out
    cellogic("check", "retyped.xlsx", "--model", "checks.pl", "--leave-out", "6")


def test_a_model_of_another_verb_is_refused(cellogic):
    cellogic("select", "sales.xlsx", "--save-model", "rule.pl")
    assert "checks nothing" in cellogic("check", "sales.xlsx", "--model", "rule.pl", status=1).err
