"""What only a process of its own shows: imports, standard input, signals, pipes and a terminal."""

import json
import os
import pty
import re
import signal
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

import click
import pytest

from cellogic.cli.app import app

CELLOGIC = [sys.executable, "-m", "cellogic"]
MANUAL = Path(__file__).parents[3] / "docs" / "command-line.md"


def test_help_imports_nothing_heavy():
    script = """if True:
        import sys
        from cellogic.cli.app import app
        for command in ["", *app.commands]:
            app.main([*command.split(), "--help"], standalone_mode=False)
        sys.exit(" ".join({"pandas", "numpy", "rich", "clingo", "networkx"} & set(sys.modules)) or 0)
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count("Usage:") == len(app.commands) + 1


@pytest.mark.parametrize("name", app.commands)
def test_every_command_and_option_is_in_the_manual(name):
    manual = MANUAL.read_text(encoding="utf-8")
    assert f"\n### {name}\n" in manual
    options = [option for option in app.commands[name].params if isinstance(option, click.Option)]
    flags = [flag for option in options for flag in option.opts + option.secondary_opts]
    assert [flag for flag in flags if not re.search(rf"`{flag}[ `]", manual)] == []


def test_standard_input_and_a_terminal_without_unicode():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    table = "city,n\nŁódź,1\nKraków,2\n".encode()
    shown = subprocess.check_output([*CELLOGIC, "tables", "-"], input=table, env=environment)
    assert rb"\u0141" in shown
    answer = json.loads(subprocess.check_output([*CELLOGIC, "tables", "-", "--json"], input=table, env=environment))
    assert answer["tables"][0]["rows"][0] == {"city": "Łódź", "n": 1}


def test_repl_is_a_top_level_with_the_tables(sales_file):
    goal = "aggregate_all(count, sales(_, _, _, _, _), N).\n"
    done = subprocess.run([*CELLOGIC, "repl", sales_file], input=goal, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0 and "N = 18" in done.stdout


@pytest.mark.parametrize("command", [["tables"], ["tables", "--json"], ["convert", "--table=sales", "-o", "-"]])
def test_a_closed_pipe_is_quiet(sales_file, command):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*CELLOGIC, *command, sales_file], stdout=writer, stderr=PIPE, timeout=60)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_long_work_shows_progress_at_a_terminal_and_ctrl_c_stops_it(sales_file):
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [*CELLOGIC, "query", sales_file, "repeat, fail"],
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits SIG_IGN
    ) as process:
        os.close(terminal)
        shown = b""
        while b"Answering" not in shown:
            shown += read_screen(screen) or pytest.fail(f"No progress was shown: {shown}")
        os.killpg(process.pid, signal.SIGINT)
        while more := read_screen(screen):
            shown += more
    os.close(screen)
    assert process.returncode == 130
    assert b"Interrupted" in shown and b"Traceback" not in shown


def read_screen(screen):
    try:
        return os.read(screen, 4096)
    except OSError:  # how Linux says that the other side is closed
        return b""
