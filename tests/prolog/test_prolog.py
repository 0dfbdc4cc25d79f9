"""Prolog's own `check` on the library, and every plunit file, in the plain swipl in use."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
UNITS = sorted((ROOT / "tests" / "prolog").rglob("*.plt"))

# Nothing is loaded or imported into `user`, where every module would see it and a missing import would go unnoticed.
CHECK = "forall(member(File, {files}), load_files(File:File, [if(not_loaded), imports([])])), check"
# run_tests alone succeeds on a file with no tests, and on a test that is blocked.
RUN_TESTS = (
    "once(current_test(_, _, _, _, _)),"
    "forall(current_test_unit(Unit, _), current_test(Unit, _, _, _, _)),"
    r"\+ ((current_test(_, _, _, _, Options) ; current_test_unit(_, Options)), memberchk(blocked(_), Options)),"
    "run_tests"
)


def check(swipl, files):
    assert files
    swipl(CHECK.format(files=[str(file) for file in files]))


def test_the_library_loads_and_passes_check(swipl):
    check(swipl, sorted((ROOT / "prolog").rglob("*.pl")))


@pytest.mark.parametrize("unit", UNITS, ids=lambda unit: unit.relative_to(ROOT / "tests" / "prolog").as_posix())
def test_plunit(swipl, unit):
    swipl(RUN_TESTS, unit)


@pytest.mark.parametrize(
    ("clauses", "complaint"),
    [
        ("p(X) :- missing(X).", "missing/1"),
        ("p(1) :- .", "Syntax error"),
        ("p(Unused).", "Singleton"),
        ("q(1).", "p/1"),
        ("p(X) :- format('~w ~w', [X]).", "format"),
    ],
)
def test_check_fails_on_a_faulty_module(swipl, tmp_path, clauses, complaint):
    (module := tmp_path / "faulty.pl").write_text(f":- module(faulty, [p/1]).\n{clauses}\n")
    with pytest.raises(AssertionError, match=complaint):
        check(swipl, [module])


@pytest.mark.parametrize(
    "tests",
    [
        "test(fails) :- fail.",
        "test(wrong, X == 2) :- X = 1.",
        "test(throws) :- missing.",
        "test(good) :- true. test(unreadable) :- .",
        "test(choice_point) :- member(_, [1, 2]).",
        "test(later, blocked(why)) :- fail.",
        "",
    ],
)
def test_plunit_fails_on_a_faulty_unit(swipl, tmp_path, tests):
    def run(body):
        (unit := tmp_path / "unit.plt").write_text(f":- begin_tests(unit).\n{body}\n:- end_tests(unit).\n")
        swipl(RUN_TESTS, unit)

    run("test(good) :- true.")
    with pytest.raises(AssertionError, match="swipl failed"):
        run(tests)
