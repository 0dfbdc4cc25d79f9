"""Every verb, and the replay of its model, on tables that are odd or broken."""

import pytest

import cellogic as cl
from benchmarks.sample_calls import ROWS
from tests.contract.checks import OBEYS, answer_or_refusal, assert_saves, assert_sound
from tests.contract.spoilers import DAMAGE, DISGUISES, meetings


@pytest.mark.parametrize(("call", "disguise"), meetings(DISGUISES), indirect=["call"])
def test_a_disguise_changes_nothing(call, disguise, tmp_path):
    frame = DISGUISES[disguise](call.table(ROWS, 0))
    book = call.book(frame)
    result = call(book)
    assert call.gist(result) == call.planted
    assert_sound(call, book, result)
    loaded = assert_saves(call, result, tmp_path)
    assert call.gist(call.replay(loaded, call.book(frame, painted=False))) == call.planted


@pytest.mark.parametrize(("call", "damage"), meetings(DAMAGE), indirect=["call"])
def test_damage_gets_an_answer_or_a_refusal(call, damage, tmp_path):
    result = None
    with answer_or_refusal():
        book = call.book(DAMAGE[damage](call.table(ROWS, 0)))
        result = call(book)
    if result:
        assert_sound(call, book, result)
        assert call.verb not in OBEYS or OBEYS[call.verb](result, book.table("data").frame)
        result.model.save(tmp_path / "model.pl")
        assert cl.load(tmp_path / "model.pl").prolog == result.model.prolog
        with answer_or_refusal():  # a cell may be too long for the format
            result.workbook.save(tmp_path / "out.xlsx")


@pytest.mark.parametrize(("call", "damage"), meetings(DAMAGE), indirect=["call"])
def test_replay_on_damage_gets_an_answer_or_a_refusal(call, damage, clean):
    result = None
    with answer_or_refusal():
        book = call.book(DAMAGE[damage](call.table(ROWS, 0)), painted=False)
        result = call.replay(clean(call).model, book)
    if result:
        assert_sound(call, book, result)
