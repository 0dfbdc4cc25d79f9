from pathlib import Path

TYPED = "Report\n\nname;paid;day\nAda Byron;1.200,50;03/04/2024\nAlan Turing;7,00;05/06/2024\n"


def test_a_text_file_keeps_every_other_cell_as_it_was_typed(cellogic):
    Path("in.csv").write_text(TYPED)
    cellogic("transform", "in.csv", "--target", "last", "--example", "4=Byron", "-o", "a.csv", "--save-model", "m.pl")
    cellogic("apply", "m.pl", "in.csv", "-o", "b.csv")
    for name in ("a.csv", "b.csv"):
        assert Path(name).read_text(encoding="utf-8-sig").splitlines()[2:] == [
            "name;paid;day;last",
            "Ada Byron;1.200,50;03/04/2024;Byron",
            "Alan Turing;7,00;05/06/2024;Turing",
        ]


def test_examples_are_repeated_for_several_targets(cellogic):
    Path("in.csv").write_text(TYPED)
    examples = ["--example", "4=Ada", "--example", "4=Byron"]
    rows = cellogic("transform", "in.csv", "--target", "first,last", *examples, "--json").json["rows"]
    assert (rows[1]["first"], rows[1]["last"]) == ("Alan", "Turing")
    assert "sheet row and its answer" in cellogic("transform", "in.csv", "--example", "Byron", status=2).err
