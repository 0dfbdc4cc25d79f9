from pathlib import Path


def test_a_program_is_learned_saved_and_applied(cellogic):
    Path("june.csv").write_text("Flavor,May,Jun\nLemon,61,74\nMint,38,45\n")
    Path("july.csv").write_text("Flavor,May,Jun,Jul\nFig,1,2,5\n")
    answer = cellogic("wrangle", "june.csv", "--together", "A2,B1:B2", "--save-model", "tidy.pl", "--json").json
    assert answer["rows"][1] == {"Flavor": "Lemon", "month": "Jun", "value": 74}
    assert answer["dropped"] == []
    applied = cellogic("apply", "tidy.pl", "july.csv", "--sheet", "july", "-o", "-").out
    assert applied.split() == ["Flavor,month,value", "Fig,May,1", "Fig,Jun,2", "Fig,Jul,5"]


def test_the_alternatives_that_are_offered_can_be_picked(cellogic):
    Path("june.csv").write_text("Flavor,May,Jun,Jul\nLemon,61,74,12\nMint,38,45,9\n")
    offered = cellogic("wrangle", "june.csv", "--json").json["alternatives"][0]
    assert cellogic("wrangle", "june.csv", "--pick", "1", "--json").json["prolog"] == offered["prolog"]
