"""Every verb takes the same options, and refuses a wrong argument in the same way."""

import inspect
import math

import pytest

import cellogic as cl
from benchmarks.sample_calls import CALLS, as_log
from tests.contract.checks import THOROUGH, answer_or_refusal

ON_WORKBOOKS = [verb for verb in CALLS if verb != "extract"]
WRONG = [-1, "nonsense", [None], 10**30, math.nan, [["x"]], [1.5], {"a": 1}, object()]


@pytest.mark.parametrize("verb", [*CALLS, "learn"])
def test_the_same_options(verb):
    parameters = inspect.signature(getattr(cl, verb)).parameters
    assert (parameters["timeout"].default, parameters["timeout"].kind) == (60, inspect.Parameter.KEYWORD_ONLY)
    assert verb in ("extract", "learn") or parameters["table"].default is None


@pytest.mark.parametrize("timeout", [0, -1, math.nan, "5", None, True])
def test_a_wrong_timeout(call, clean, timeout):
    with pytest.raises(cl.BadInput, match="timeout"):
        call(call.book(), timeout=timeout)
    with pytest.raises(cl.BadInput, match="timeout"):
        call.replay(clean(call).model, call.book(), timeout=timeout)


def test_no_time_limit(call):
    assert call.gist(call(call.book(), timeout=math.inf)) == call.planted


@pytest.mark.parametrize("call", ON_WORKBOOKS, indirect=True)
def test_a_table_is_named_as_people_type(call, clean):
    for run in (call, lambda book, table: call.replay(clean(call).model, book, table=table)):
        assert call.gist(run(call.book(), table="DATA")) == call.planted
        with pytest.raises(cl.BadInput, match=r"'absent'.*'data'"):
            run(call.book(), table="absent")


@pytest.mark.parametrize("call", ON_WORKBOOKS, indirect=True)
def test_what_is_no_data(call, clean, tmp_path):
    for data in (None, 3, [[1]], {"a": [1]}, cl.Workbook(), tmp_path / "absent.xlsx", tmp_path, "", "a\0b"):
        with pytest.raises(cl.BadInput):
            call(data)
        with pytest.raises(cl.BadInput):
            clean(call).model.apply(data)


def _options(verb):
    return [name for name in list(inspect.signature(getattr(cl, verb)).parameters)[1:] if name != "timeout"]


@pytest.mark.parametrize(("verb", "option"), [(verb, option) for verb in CALLS for option in _options(verb)])
def test_a_wrong_option_gets_no_traceback(verb, option):
    call = CALLS[verb]
    book, usual = call.book(), dict(zip(_options(verb), call.arguments, strict=False))
    data, usual = (as_log(book), {"example": [["Oslo"], ["Rome"]]}) if verb == "extract" else (book, usual)
    for value in WRONG if THOROUGH else WRONG[:3]:
        with answer_or_refusal():
            assert getattr(cl, verb)(data, **usual | {option: value}).model.explain()
