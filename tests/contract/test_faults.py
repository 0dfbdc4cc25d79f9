"""A tiny time limit, Ctrl-C and a killed worker, in the middle of each verb, of its doubts and of its replay."""

import inspect
import itertools
import os
import random
import signal
import sys
from contextlib import contextmanager, suppress

import pytest

import cellogic as cl
from cellogic.engines import shut_down
from cellogic.engines.process import Worker
from tests.contract.checks import THOROUGH, assert_sound


def whole_run(call, folder):
    """All that a user does with a verb. Gives the result, and the replay of the saved model."""
    result = call(call.book())
    assert result.workbook and result.doubts is not None
    result.model.save(folder / "model.pl")
    return result, call.replay(cl.load(folder / "model.pl"), call.book(painted=False))


@pytest.mark.parametrize("seconds", [1e-9, 0.01])
def test_a_tiny_limit_gives_the_answer_or_says_that_time_ran_out(call, clean, seconds):
    whole = clean(call)
    for run in (call, lambda book, timeout: call.replay(whole.model, book, timeout=timeout)):
        try:
            result = run(call.book(), timeout=seconds)
        except cl.OutOfTime as refusal:
            assert f" {seconds:g} s" in str(refusal)
        else:
            assert_sound(call, call.book(), result)
            assert result.status == "cut short" or call.gist(result) == call.planted
            if run is call and result.status != "cut short":
                assert (result.model.prolog, result.doubts) == (whole.model.prolog, whole.doubts)


@contextmanager
def at_each_step(act):
    """Calls `act` as each of our functions begins, but for those that the garbage collector may be running."""

    def profile(frame, event, _):
        is_ours = event == "call" and frame.f_globals.get("__name__", "").startswith("cellogic.")
        if is_ours and not frame.f_code.co_flags & inspect.CO_GENERATOR and "forget" not in frame.f_code.co_name:
            act()

    sys.setprofile(profile)
    try:
        yield
    finally:
        sys.setprofile(None)


def test_ctrl_c_is_passed_on_and_harms_no_later_call(call, clean, tmp_path):
    clean(call)
    steps = itertools.count()
    with at_each_step(steps.__next__):
        whole_run(call, tmp_path)
    for moment in random.Random(0).sample(range(next(steps) * 9 // 10), 2 * (THOROUGH or 1)):
        now, sent = itertools.count(), []

        def interrupt(now=now, moment=moment, sent=sent):
            if next(now) == moment:
                sent.append(moment)
                signal.raise_signal(signal.SIGINT)

        with suppress(KeyboardInterrupt):
            with at_each_step(interrupt):
                whole_run(call, tmp_path)
            assert not sent, "Ctrl-C was swallowed"
    assert [call.gist(result) for result in whole_run(call, tmp_path)] == [call.planted] * 2
    assert [each.name for each in tmp_path.iterdir()] == ["model.pl"]


def test_a_killed_worker_gives_an_error_or_an_honest_answer(call, clean, tmp_path, monkeypatch):
    clean(call)
    send, requests, fatal = Worker.request, itertools.count(), None

    def request(worker, *message):
        send(worker, *message)
        if next(requests) == fatal:
            os.kill(worker.pid, signal.SIGKILL)

    monkeypatch.setattr(Worker, "request", request)
    whole_run(call, tmp_path)
    count = next(requests)
    for fatal in range(count) if THOROUGH else [count // 2]:  # noqa: B007
        requests = itertools.count()
        try:
            results = whole_run(call, tmp_path)
        except cl.EngineError as error:
            assert "killed" in str(error)
        else:
            assert results[0].status == "cut short" or [*map(call.gist, results)] == [call.planted] * 2
    fatal = None
    shut_down()  # so that the saved model meets a worker that has never learned
    assert call.gist(call.replay(cl.load(tmp_path / "model.pl"), call.book(painted=False))) == call.planted
    assert [call.gist(result) for result in whole_run(call, tmp_path)] == [call.planted] * 2
