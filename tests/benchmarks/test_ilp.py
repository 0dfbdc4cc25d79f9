import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.ilp import learners, planned_jobs, plots, public, scoring, summary
from benchmarks.ilp_tasks import KINDS, generate
from benchmarks.runner.jobs import Settings
from cellogic import BadInput

ROOT = Path(__file__).parents[2]
SOLUTION = "********** SOLUTION **********\nPrecision:1.00 Recall:1.00 TP:9 FN:0 TN:9 FP:0 Size:9\n{}\n" + "*" * 30


def write_task(folder, background, examples):
    folder.mkdir(parents=True)
    (folder / "bk.pl").write_text(background)
    (folder / "exs.pl").write_text(examples)
    return folder


def test_a_program_is_scored_on_unseen_examples_only(tmp_path):
    task = write_task(tmp_path / "t", ":- print(loading).\nodd(1). odd(3). odd(5). odd(9).", "pos(f(1)). neg(f(2)).")
    (test := tmp_path / "test.pl").write_text("pos(f(1)). pos(f(3)). pos(f(7)). neg(f(X)) :- member(X, [4,6,8,9]).")
    assert scoring.score(task, test, "f(A) :- odd(A).\nf(6) :- f(6).\nf(8) :- _ is foo + 1.") == {
        "accuracy": (1 / 2 + 3 / 4) / 2,
        "positives": 2,
        "negatives": 4,
        "true_positives": 1,
        "false_positives": 1,
        "undecided": 2,
        "seen": 1,
        "size": 6,
    }
    with pytest.raises(scoring.NotScored, match=r"(?i)syntax"):
        scoring.score(task, test, "f(A) :- ")
    with pytest.raises(scoring.NotScored, match="did not see"):
        scoring.score(task, task / "exs.pl", "")


@pytest.mark.parametrize("background", ["", ":- use_module(library(lists))."])
def test_the_library_does_not_answer_for_an_empty_program(tmp_path, background):
    task = write_task(tmp_path / "t", background, "")
    (test := tmp_path / "test.pl").write_text("pos(last([1,2], 2)). pos(succ(1, 2)). neg(last([1,2], 1)).")
    assert scoring.score(task, test, "")["true_positives"] == 0


def test_a_split_follows_its_seed_and_shares_no_example():
    examples = {"pos": [f"f({n % 20})" for n in range(40)], "neg": ["f(a)", "f(b)"]}
    train, test = public.split(examples, 1)
    assert (train, test) == public.split(examples, 1) != public.split(examples, 2)
    assert [len(part[sign]) for part in (train, test) for sign in examples] == [14, 1, 6, 1]
    assert {*train["pos"], *test["pos"]} == set(examples["pos"])
    with pytest.raises(BadInput, match="cannot be split"):
        public.split({"pos": ["f(1)"], "neg": []}, 0)


@pytest.mark.parametrize(
    ("printed", "then", "status", "program"),
    [
        (
            f"{SOLUTION.format('f(1).')}\nbetter\n{SOLUTION.format('f(2).' + chr(10) + 'f(3).')}",
            "",
            "finished",
            "f(2).\nf(3).",
        ),
        (SOLUTION.format("f(1)."), "exit 3", "cut short", "f(1)."),
        ("NO SOLUTION", "", "no program", ""),
        ("", "echo 'No module named clingo' >&2; exit 1", "failed", ""),
        ("something else", "", "failed", ""),
    ],
)
def test_what_popper_prints_is_read(tmp_path, printed, then, status, program):
    answer = learners.popper(["sh", "-c", f"echo {shlex.quote(printed)}; {then}"], tmp_path, False, 60)
    assert (answer.status, answer.program) == (status, program)
    assert bool(answer.error) == (status == "failed")


def test_the_full_plan_has_every_task_under_every_condition():
    jobs = list(planned_jobs(Settings(quick=False, seeds=(0, 1))))
    assert len({job.label for job in jobs}) == len(jobs) == len(KINDS) * 13 * 2
    assert "ilp/noise=0.1/lists/last/seed=1" in {job.label for job in jobs}


def test_public_tasks_are_run_beside_a_peer_that_sees_no_test_example(tmp_path):
    (tasks := tmp_path / "set").mkdir()
    generate("trains_one_car", examples=20).write(tasks)
    facts = "".join(f"{'even' if n % 2 == 0 else 'odd'}('N {n}').\n" for n in range(20))
    examples = "".join(f"{'neg' if n % 2 else 'pos'}(f('N {n}')).\n" for n in range(20))
    write_task(tasks / "noisy parity", facts, examples)
    # The stand-in learns by heart every positive example in or beside its folder, and logs its options.
    (peer := tmp_path / "peer.sh").write_text(
        f'echo "$2 $3 $4" >> "{tmp_path}/options"\n'
        f"""printf '{SOLUTION.format("%s")}\\n' "$(grep -rh '^pos' "$1/.." | sed 's/^pos(\\(.*\\))\\.$/\\1./')" """
    )
    options = ["--tasks", tasks, "--popper", f"sh '{peer}'", "--seeds", "1", "--timeout", "30", "-o", tmp_path / "out"]
    done = subprocess.run([sys.executable, "-m", "benchmarks", *options], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    jobs = json.loads((tmp_path / "out" / "results.json").read_text())["jobs"]
    assert [job["label"] for job in jobs] == ["ilp/public/set/noisy parity/seed=0", "ilp/public/set/trains_one_car"]
    figures = [(row["learner"], row["accuracy"], row["positives"], row["size"]) for job in jobs for row in job["rows"]]
    assert figures == [("cellogic", 1, 3, 2), ("Popper", 0.5, 3, 7), ("cellogic", 1, 100, 4), ("Popper", 0.5, 100, 20)]
    assert (tmp_path / "options").read_text().splitlines() == ["--timeout 30 --noisy", "--timeout 30 "]
    assert (tasks / "noisy parity" / "exs.pl").read_text() == examples
    assert "cellogic against Popper" in done.stdout
    assert "<svg" in (tmp_path / "out" / "ilp-tasks-solved-against-time.svg").read_text()


def trial(task, seed, learner, accuracy, seconds, **others):
    about = {"experiment": "standard", "level": None, "family": "lists", "task": task, "seed": seed}
    figures = {"status": "finished", "accuracy": accuracy, "size": 4, "seconds": seconds, "limit": 20}
    return about | {"learner": learner} | figures | others


TRIALS = [
    trial("a", 0, "cellogic", 1.0, 1),
    trial("a", 0, "Popper", 1.0, 2),
    trial("a", 1, "cellogic", 0.8, 1),
    trial("a", 1, "Popper", 0.5, 0.01, status="failed", size=0, error="crash"),
    trial("b", 0, "cellogic", 1.0, 2),
    trial("b", 0, "Popper", 1.0, 16, size=16),
]


def test_tasks_weigh_the_same_and_a_crash_is_no_fast_answer():
    assert summary.accuracy([row for row in TRIALS if row["learner"] == "cellogic"]) == pytest.approx((0.95, 0.05))
    *_, (_, [against]), (_, [failure]) = summary.tables(TRIALS)
    assert (against["tasks ahead"], against["tied"], against["behind"]) == (1, 1, 0)
    assert against["accuracy gained"] == pytest.approx(0.075)
    assert against["Popper's time over ours"] == pytest.approx(4)
    assert against["Popper's size over ours"] == pytest.approx(2)
    assert failure == {"learner": "Popper", "runs": 1, "first task": "a", "error": "crash"}


def test_the_plots_show_the_trials():
    ours = plots.solved_against_time(TRIALS).axes[0].lines[0]
    assert ours.get_xydata().tolist() == [[0.1, 0], [1, 0.5], [2, 1.5], [20, 1.5]]
    curve = [trial("a", 0, "cellogic", score, 1, level=level) for level, score in [(10, 1.0), (1, 0.6)]]
    assert plots.accuracy_against("examples", curve).axes[0].lines[0].get_xydata().tolist() == [[1, 0.6], [10, 1]]
