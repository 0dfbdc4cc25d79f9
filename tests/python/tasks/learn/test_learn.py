import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import cellogic as cl
from cellogic.engines import prolog_root, swipl_path

FAMILY = """
parent(ann, bob). parent(ann, cat). parent(bob, dan). parent(cat, eve). parent(dan, fay). parent(eve, gus).
female(ann). female(cat). female(eve). female(fay).
"""
GRANDPARENTS = """
pos(grand(ann, dan)). pos(grand(ann, eve)). pos(grand(bob, fay)). pos(grand(cat, gus)).
neg(grand(ann, bob)). neg(grand(bob, eve)). neg(grand(dan, ann)). neg(grand(ann, fay)). neg(grand(cat, dan)).
"""
BIAS = "head_pred(grand, 2). body_pred(parent, 2). body_pred(female, 1).\n"


@pytest.fixture
def task(tmp_path):
    def write(bk=FAMILY, exs=GRANDPARENTS, bias=BIAS):
        for name, text in {"bk": bk, "exs": exs, "bias": bias}.items():
            if text is not None:
                (tmp_path / f"{name}.pl").write_text(text)
        return tmp_path

    return write


def literals(program):
    return sorted(program.prolog.replace(":-", " ").replace("(", " ").split()).count("parent"), program.size


@pytest.mark.parametrize("bias", [BIAS, None, "max_vars(3)."], ids=["given", "inferred", "partial"])
def test_learns_with_any_bias(task, bias):
    program = cl.learn(task(bias=bias))
    assert literals(program) == (2, 3) and program.fits and program.status == "finished"
    assert program.notes == ("grand/2 covers 4 of 4 positive examples, and 0 of 5 negative ones.",)


def test_a_bias_is_a_program(task):
    bias = "head_pred(grand, 2). relation(parent). % a comment.\n body_pred(P, 2) :- relation(P)."
    assert len(cl.learn(task(bias=bias)).notes) == 1


def test_says_what_is_not_honored(task):
    notes = cl.learn(task(bias=BIAS + "sparkle(3).\n:- not clause(1).\nbody_pred(absent, 1).")).notes
    assert notes[1:] == (
        "bias.pl, line 3: this constraint is not honored, since it is not about one clause.",
        "bias.pl: sparkle/1 is not honored.",
        "bk.pl does not define absent/1.",
    )


def test_progress_reports_each_better_program_once(task):
    seen = []
    program = cl.learn(task(), on_progress=seen.append)
    assert [best.prolog for best in seen] == [program.prolog] and seen[0].status == "cut short"


def test_a_time_out_keeps_the_best_so_far(task):
    exs = "pos(a(ann, bob)). neg(a(bob, ann)). pos(b(ann, dan)). neg(b(dan, ann))."
    bias = "head_pred(a, 2). head_pred(b, 2). body_pred(parent, 2). body_pred(a, 2)."
    program = cl.learn(task(bk=FAMILY + "b(_, _) :- sleep(30).", exs=exs, bias=bias), timeout=2)
    assert program.status == "cut short" and program.prolog.startswith("a(A, B) :- parent(A, B).")


def test_a_constraint_on_literals_holds(task):
    bk = FAMILY + FAMILY.replace("parent", "raised").replace("female", "woman")
    for barred, other in [("parent", "raised"), ("raised", "parent")]:
        bias = f"{BIAS} body_pred(raised, 2). :- clause(C), body_literal(C, {barred}, _, _)."
        program = cl.learn(task(bk=bk, bias=bias))
        assert program.fits and other in program.prolog and barred not in program.prolog


def test_no_program_says_why(task):
    with pytest.raises(cl.NoProgram, match=r"Left uncovered: grand\(ann, dan\).* and 1 more.*max_body\(1\)"):
        cl.learn(task(bias="head_pred(grand, 2). body_pred(parent, 2). max_body(1)."))


def test_a_contradiction_is_left_uncovered(task):
    program = cl.learn(task(exs=GRANDPARENTS + "pos(grand(dan, ann))."))
    assert not program.fits
    assert (program.coverage[0].uncovered, program.coverage[0].wrongly_covered) == (("grand(dan, ann)",), ())


def test_a_later_target_uses_an_earlier_one(task):
    great = "pos(great(ann, fay)). pos(great(ann, gus)). neg(great(ann, dan)). neg(great(bob, gus))."
    others = "neg(great(ann, bob)). neg(great(ann, ann)). neg(great(cat, fay)). neg(great(bob, fay))."
    bias = BIAS + "head_pred(great, 2). body_pred(grand, 2). max_body(2)."
    program = cl.learn(task(exs=GRANDPARENTS + great + others, bias=bias))
    assert program.fits and "grand" in program.prolog.splitlines()[1].split(":-")[1]


def test_the_compiler_too_leaves_out_a_reserved_predicate(task):
    program = cl.learn(task(bk=f":- dynamic extra/1.{FAMILY}length(a, b)."))
    assert program.fits and program.notes[1] == "bk.pl: length/2 is built into Prolog, so its clauses are left out."


def test_background_may_be_code_and_may_redefine_succ(task):
    bk = ":- use_module(library(lists)).\nsucc(a, b). succ(b, c). succ(c, d).\nnext(X, Y) :- succ(X, Y)."
    exs = "pos(two(a, c)). pos(two(b, d)). neg(two(a, b)). neg(two(a, d)). neg(two(c, a)). neg(two(b, b))."
    for text in (bk, bk.partition("\n")[2]):
        assert cl.learn(task(bk=text, exs=exs, bias="head_pred(two, 2). body_pred(next, 2).")).fits


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"bk": "a(1).\nb(2"}, "bk.pl, line 2"),
        ({"bk": ":- true.\na(1).\nb(x y)."}, "bk.pl, line 3"),
        ({"exs": "neg(grand(a, b))."}, "no positive example"),
        ({"exs": "pos(other(a))."}, "other/1, which is no head_pred"),
        ({"exs": None}, "has no exs.pl"),
        ({"bias": BIAS + "max_vars(3"}, "bias.pl, line"),
        ({"bias": BIAS + "max_vars(many)."}, "max_vars takes a whole number"),
    ],
)
def test_a_faulty_task_is_refused(task, files, message):
    with pytest.raises(cl.BadInput, match=message):
        cl.learn(task(**files))


def test_background_that_never_ends_runs_out_of_time(task):
    with pytest.raises(cl.OutOfTime):
        cl.learn(task(bk=":- repeat, fail."), timeout=0.5)


def test_plain_prolog_learns_the_same(task):
    folder = task(bias=BIAS + ":- clause(C), body_literal(C, female, _, _).")
    goal = f"use_module('{prolog_root()}/cellogic'), learn_folder('{folder}', [], L), print_learned(L)"
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = [swipl_path(), "-q", "--on-error=status", "-g", goal, "-t", "halt"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PATH": path}, check=True)
    assert done.stdout.splitlines()[0] == cl.learn(folder).prolog


def test_the_command_saves_the_program_but_not_over_the_task(task):
    folder = task()
    command = [sys.executable, "-m", "cellogic", "learn", folder, "--json", "-o"]
    report = json.loads(subprocess.run([*command, folder / "out.pl"], capture_output=True, check=True).stdout)
    assert report["fits"] and (folder / "out.pl").read_text().startswith(report["prolog"])
    assert subprocess.run([*command, folder / "bk.pl"], capture_output=True).returncode == 1
    assert (folder / "bk.pl").read_text() == FAMILY
