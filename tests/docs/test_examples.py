"""The examples of README.md and docs/ run, page by page, in a scratch folder that holds the demo's files.

docs/architecture.md says how each kind of block is checked. `python` and `pycon` blocks share their names.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
# A block's queries run in turn, and its clauses are only read.
RUN_QUERIES = """
    use_module(library(cellogic)), open('example.txt', read, In, [encoding(utf8)]),
    repeat, read_term(In, Term, []),
    ( Term = (?- Goal), \\+ Goal -> throw(failed(Goal)) ; Term == end_of_file ), !
"""


def shell(command, folder=None):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return subprocess.run(
        command,
        shell=True,
        cwd=folder,
        env=os.environ | {"PATH": path, "COLUMNS": "120"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=120,
    )


def run_console(text):
    for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        if re.search(r"(^|\| *)cellogic\b", command):
            done = shell(command)
            assert bool(done.returncode) == bool(re.match(r'Error: |\{\s*"error"', shown)), f"{command}\n{done.stdout}"
            as_shown = not shown.strip() or doctest.OutputChecker().check_output(shown, done.stdout, LOOSELY)
            assert as_shown, f"{command} printed:\n{done.stdout}"


def run_prolog(text, swipl):
    Path("example.txt").write_text(text.replace("path/to/cellogic", str(ROOT)), encoding="utf-8")
    printed = swipl(RUN_QUERIES)
    shown = "".join(re.findall(r"^% (.*\n)", text, re.MULTILINE)) if text.startswith("?-") else ""
    assert not shown or doctest.OutputChecker().check_output(shown, printed, LOOSELY), f"{text} printed:\n{printed}"


def run_page(page, swipl):
    names = {"__name__": "example"}
    for block in MarkdownIt().parse(page.read_text(encoding="utf-8")):
        language = block.info.strip() if block.type == "fence" else None
        line = block.map[0] + 1 if block.map else 0
        if language == "python":
            exec(compile("\n" * line + block.content, str(page), "exec"), names)
        elif language == "pycon":
            session = doctest.DocTestParser().get_doctest(block.content, names, page.name, str(page), line)
            report = []
            outcome = doctest.DocTestRunner(optionflags=LOOSELY).run(session, out=report.append, clear_globs=False)
            assert outcome.attempted and not outcome.failed, "".join(report) or f"No >>> at {page.name}:{line}"
            names.update(session.globs)
        elif language == "prolog":
            run_prolog(block.content, swipl)
        elif language == "console":
            run_console(block.content)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    done = shell("cellogic demo", folder)
    assert done.returncode == 0, done.stdout
    return folder / "demo"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_examples_run(page, demo, swipl, tmp_path, monkeypatch):
    shutil.copytree(demo, tmp_path, dirs_exist_ok=True)
    shutil.copytree(demo, tmp_path / "demo")
    monkeypatch.chdir(tmp_path)
    run_page(page, swipl)


@pytest.mark.parametrize(
    ("language", "right", "wrong"),
    [
        ("python", "assert total == 2", "assert total == 3"),
        ("pycon", ">>> total\n2", ">>> total\n3"),
        ("prolog", "p(X) :- q(X).", "p(X) :- q(X"),
        ("prolog", "?- at_least(2, 1).", "?- at_least(1, 2)."),
        ("prolog", "?- print(2).\n% 2", "?- print(2).\n% 3"),
        ("console", "$ cellogic --help", "$ cellogic --no-such-option"),
        ("console", "$ cellogic --version\ncellogic ...", "$ cellogic --version\nsomething else"),
    ],
)
def test_a_wrong_example_fails(language, right, wrong, swipl, tmp_path, monkeypatch):
    def run(example):
        (page := tmp_path / "page.md").write_text(f"```python\ntotal = 2\n```\n```{language}\n{example}\n```\n")
        run_page(page, swipl)

    monkeypatch.chdir(tmp_path)
    run(right)
    with pytest.raises(AssertionError):
        run(wrong)
