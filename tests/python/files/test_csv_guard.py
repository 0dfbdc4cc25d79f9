import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cellogic.files.csv_guard import guarded, unguarded


@pytest.mark.parametrize("text", ["=1+1", "@SUM(A1)", "+A1", "-2+3", "-cmd|x", "\t=1", " =1", "- milk", "-5\n=A1"])
def test_text_that_would_run_gets_an_apostrophe(text):
    assert guarded(pd.Series([text])).tolist() == ["'" + text]


@pytest.mark.parametrize("text", ["-5", "-1,200.50", "+1 (555) 010-2030", "-1e-05", "-12%", "-$3", "-", "'tis", "a=b"])
def test_other_text_stays(text):
    assert guarded(pd.Series([text])).tolist() == unguarded(pd.Series([text])).tolist() == [text]


@given(st.lists(st.none() | st.text("'=+-@ \t1e.a", max_size=5)), st.sampled_from(["str", object]))
def test_unguarded_undoes_guarded(texts, dtype):
    cells = pd.Series(texts, dtype=dtype, index=range(5, 5 + len(texts)))
    pd.testing.assert_series_equal(unguarded(guarded(cells)), cells)
