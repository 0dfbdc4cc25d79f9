"""`learn` takes a folder of Prolog and gives a program, so it has its own form of the bad inputs and the faults."""

import os
import signal

import pytest

import cellogic as cl
from cellogic.engines import Term
from cellogic.engines.process import Worker
from tests.contract.checks import answer_or_refusal
from tests.contract.spoilers import CODE, MEGABYTE, UNICODE

PEOPLE = ["ann", "bob", "cat", "dan", "eve", "fay"]


@pytest.fixture
def task(tmp_path):
    """A line of descent, in which grandparents are to be learned."""

    def write(people=PEOPLE, relation="parent", **texts):
        def pairs(name, gap):
            return [Term(name, *pair) for pair in zip(people, people[gap:], strict=False)]

        examples = [Term("pos" if gap == 2 else "neg", pair) for gap in (0, 1, 2, 3) for pair in pairs("grand", gap)]
        for name, terms in {"bk": pairs(relation, 1), "exs": examples}.items():
            text = texts.get(name, "".join(f"{term}.\n" for term in terms))
            (tmp_path / f"{name}.pl").write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path

    return write


def test_odd_names_and_values_change_nothing(task):
    folder = task([CODE, UNICODE, MEGABYTE, 10**400, float("inf"), "end_of_file"], relation=f"order by {UNICODE}")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    program = cl.learn(folder)
    assert program.fits and program.size == 3 and program.prolog == cl.learn(folder).prolog
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


DAMAGE = {
    "no examples": {"exs": ""},
    "one example": {"exs": "pos(grand(ann, cat))."},
    "no background": {"bk": ""},
    "a contradiction": {"exs": "pos(grand(ann, cat)). neg(grand(ann, cat))."},
    "no text": {"bk": bytes(range(256))},
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_gets_a_program_or_a_refusal(task, damage):
    with answer_or_refusal():
        program = cl.learn(task(**DAMAGE[damage]))
        assert program.explain() and not (damage == "a contradiction" and program.fits)


def test_a_tiny_limit(task):
    with pytest.raises(cl.OutOfTime, match="1e-06 s"):
        cl.learn(task(), timeout=1e-6)


def test_ctrl_c(task):
    with pytest.raises(KeyboardInterrupt) as stopped:
        cl.learn(task(), on_progress=lambda _: signal.raise_signal(signal.SIGINT))
    assert stopped.value.best is not None


def test_a_killed_worker(task, monkeypatch):
    send = Worker.request

    def request(worker, *message):
        send(worker, *message)
        os.kill(worker.pid, signal.SIGKILL)

    monkeypatch.setattr(Worker, "request", request)
    with pytest.raises(cl.EngineError, match="killed"):
        cl.learn(task())
