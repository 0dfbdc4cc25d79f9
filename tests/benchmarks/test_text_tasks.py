import json

import pytest

from benchmarks import transform
from benchmarks.text_tasks import Task, sygus, tasks
from benchmarks.text_tasks.prose import prose_tasks
from cellogic.engines import Deadline, read_terms
from tools import train_relevance

SURNAMES = Task("surnames", "names", [(("Ada Byron",), "Byron"), (("Al Hu",), "Hu")], [(('Zoë É"\\',), 'É"\\')])


def test_tasks_follow_their_seed_and_held_out_templates_are_never_trained_on():
    trained, held_out = tasks(400, 0, held_out=False), tasks(200, 0, held_out=True)
    assert trained[:20] == tasks(20, 0, held_out=False) != tasks(20, 1, held_out=False)
    assert not {task.name for task in trained} & {task.name for task in held_out}
    assert all(task.examples and task.others for task in trained + held_out)


def test_the_shipped_strategy_loses_no_task_that_all_knowledge_solves():
    solved = 0
    for task in tasks(40, 2, held_out=True):
        wanted = [output for _, output in task.others]
        if transform.ours("global", task)[0] == wanted:
            solved += 1
            assert transform.ours("widening", task)[0] == wanted, task.name
    assert solved >= 30


def test_training_writes_weights_that_prolog_reads():
    lessons = train_relevance.lessons_from(tasks(60, 0, held_out=False))
    text = train_relevance.weights_text(lessons, train_relevance.primitive_domains())
    dates = next(
        fact for fact in read_terms(text, Deadline(20))[1:] if fact.name == "domain_weights" and fact.args[0] == "dates"
    )
    assert len(dates.args[2]) == train_relevance.MOST_WEIGHTS


def test_a_prose_folder_is_read_and_scored(tmp_path):
    (folder := tmp_path / "Transformation.Text" / "Name.1").mkdir(parents=True)
    rows = [{"Input": [f"{word} {n}", None], "Output": word} for n, word in enumerate(["ash", "birch", "elm", "oak"])]
    (folder / "spec.json").write_text(json.dumps({"Examples": [*rows, {"Input": ["yew 9", None], "Output": "fir"}]}))
    (task,) = prose_tasks(tmp_path)
    figures = transform.scored("PROSE", "ours", lambda each: transform.ours("widening", each), [task])
    assert (len(task.examples), figures["solved"], figures["rows right"]) == (3, 0, 0.5)
    with pytest.raises(FileNotFoundError):
        prose_tasks(folder / "nothing")


def test_cvc5_gets_text_as_text_and_is_stopped_at_the_limit():
    pytest.importorskip("cvc5")
    assert sygus.attempt(SURNAMES.examples, [SURNAMES.others[0][0]], 20)[0] == [SURNAMES.others[0][1]]
    weekdays = [([f"2021-03-{day:02}"], name) for day, name in enumerate(["Monday", "Tuesday", "Wednesday"], 1)]
    assert sygus.attempt(weekdays, [["2021-03-04"]], 0.1) == ([""], 0.1)


def test_replay_gives_what_pandas_gives():
    assert [figures["rows right"] for figures in transform.replaying(300)] == [1, 1, 1]
