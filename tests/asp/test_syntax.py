"""Every encoding parses and grounds with no message. `python -m clingo` would exit 0 on a syntax error."""

from pathlib import Path

import clingo
import pytest

ENCODINGS = Path(__file__).parents[2] / "asp"


def complaints(encoding):
    """An encoding is checked by itself, so it declares its inputs with #defined."""
    messages = []
    control = clingo.Control(["--warn=all"], logger=lambda _code, message: messages.append(message))
    try:
        control.load(str(encoding))
        control.ground([("base", [])])
    except RuntimeError as error:
        messages.append(str(error))
    return messages


def test_encodings_ground_cleanly(tmp_path):
    (clean := tmp_path / "clean.lp").write_text("#defined row/1. { picked(Row) } :- row(Row). #show picked/1.")
    assert [message for file in [clean, *sorted(ENCODINGS.rglob("*.lp"))] for message in complaints(file)] == []


@pytest.mark.parametrize(
    ("program", "complaint"),
    [
        ("picked(1) :- ", "syntax error"),
        ("#defined row/1. picked(Row) :- not row(Row).", "unsafe"),
        ("picked(Row) :- misspelt(Row).", "does not occur in any rule head"),
        ("picked(1). #show picked/2.", "no atoms over signature"),
    ],
)
def test_the_check_fails_on_a_faulty_encoding(tmp_path, program, complaint):
    (faulty := tmp_path / "faulty.lp").write_text(program)
    assert complaint in "".join(complaints(faulty))
