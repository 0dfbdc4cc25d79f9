import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from cellogic import BadInput, Conflict, EngineError, NoProgram, OutOfTime
from cellogic.engines import Answer, Database, Deadline, Interrupted, Term, ask, ask_each, diagnosis, shut_down


def python(code, goals, **environment):
    start = (
        "import os, sys; from cellogic.engines import *\n"
        f"call = lambda *goal, **options: ask({goals!r}, Term(*goal), Deadline(30), **options).value\n"
    )
    command = [sys.executable, "-c", start + code]
    return subprocess.Popen(command, env=os.environ | environment, stdout=subprocess.PIPE, text=True)


def ends(pid):
    for _ in range(100):
        state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
        if state.strip()[:1] in ("", "Z"):
            return True
        time.sleep(0.05)
    return False


@pytest.mark.parametrize(
    ("goal", "survives"),
    [
        ("spin", True),
        ("sleep(60)", True),
        ("catch(spin, _, true), spin", True),
        ("repeat, catch(spin, _, fail)", False),
        ("X is 7 ** (3 * 10 ** 8), X > 0, spin", False),
    ],
)
def test_the_deadline_keeps_the_best_answer(call, goal, survives):
    pid, seen = call("pid").value, []
    start = time.monotonic()
    answer = call("run", f"improved(1), improved(2), {goal}", seconds=0.3, on_progress=seen.append)
    assert time.monotonic() - start < 2
    assert (answer, seen) == (Answer(2, cut_short=True), [1, 2])
    assert call("pid").value == pid or not survives


def test_no_answer_in_time(call):
    with pytest.raises(OutOfTime, match=r"0\.05 s"):
        call("run", "spin", seconds=0.05)
    assert 20 < call("run", "time_left(A)").value <= 30
    assert call("run", "fail") == Answer(None)


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), "5", None, True])
def test_a_bad_timeout_is_refused(seconds):
    with pytest.raises(BadInput, match="timeout"):
        Deadline(seconds)


def test_ctrl_c_stops_the_goal_and_keeps_the_worker(call):
    pid = call("pid").value
    press = threading.Timer(0.1, signal.pthread_kill, [threading.get_ident(), signal.SIGINT])
    with pytest.raises(Interrupted) as caught:
        call("run", "improved(7), spin", on_progress=lambda _: press.start())
    assert caught.value.best == 7
    assert call("pid").value == pid


@pytest.mark.parametrize(
    ("goal", "error", "message"),
    [
        ("refuse(bad_input, 'Row ~w.', [3])", BadInput, r"^Row 3\.$"),
        ("refuse(conflict, 'é', [])", Conflict, "^é$"),
        ("refuse(no_program, 'None.', [])", NoProgram, "None"),
        ("membr(_, _)", EngineError, r"^Prolog: .*Unknown procedure.*membr/2[^\n]*$"),
        ("throw(odd)", EngineError, "odd"),
        ("halt(3)", EngineError, "status 3"),
        ("abort", EngineError, "process|abort"),
        ("pid(P), process_kill(P, kill), sleep(9)", EngineError, "killed"),
        ("set_prolog_flag(stack_limit, 9 000 000), numlist(1, 9 000 000, A)", EngineError, "out of memory"),
    ],
)
def test_the_call_after_an_error_works(call, goal, error, message):
    with pytest.raises(error, match=message):
        call("run", goal)
    assert call("echo", 1).value == 1


def test_a_killed_worker_loses_neither_its_best_answer_nor_another_call(call):
    with ThreadPoolExecutor(1) as executor:
        other = executor.submit(call, "run", "sleep(0.3), A = done")
        answer = call("run", "pid(P), improved(P), spin", on_progress=lambda pid: os.kill(pid, signal.SIGKILL))
    assert answer.cut_short
    assert other.result() == Answer("done")


def test_a_library_with_an_error_is_not_used(tmp_path):
    (tmp_path / "broken.pl").write_text(":- module(broken, []).\nfine(1).\nwrong(.\n")
    for _ in range(2):
        with pytest.raises(EngineError, match=r"broken\.pl:3"):
            ask(str(tmp_path / "broken"), Term("fine"), Deadline(30))


def test_printing_and_reading_do_not_reach_the_channel(call):
    goal = "forall(between(1, 50000, N), writeln(N)), format(user_error, 'x', []), shell('echo x'), read(A)"
    assert call("run", goal).value == "end_of_file"


def test_threads_get_their_own_answers(call):
    def work(number):
        return call("rows", Database(facts=[Term("k", number)]), "k", 1).value

    with ThreadPoolExecutor(6) as executor:
        assert list(executor.map(work, range(300))) == [[[number]] for number in range(300)]


def test_the_worker_that_holds_the_database_is_preferred(call):
    shut_down()
    db, holder = Database(), []
    goal = "current_prolog_flag(pid, A)"
    first = call("run", "improved(1), pid(A)", on_progress=lambda _: holder.append(call("run", db, goal).value))
    assert first.value != holder[0] == call("run", db, goal).value


def test_ask_each_keeps_the_order_and_stops_at_an_error(goals):
    answers = ask_each(goals, [Term("echo", number) for number in range(9)], Deadline(30))
    assert [answer.value for answer in answers] == list(range(9))
    deadline = Deadline(30)
    with pytest.raises(BadInput):
        ask_each(goals, [Term("run", "refuse(bad_input, no, [])"), Term("run", "spin")], deadline)
    assert deadline.remaining > 20


def test_a_disposable_call_leaves_nothing(call):
    assert ends(call("run", "assertz(released(mark)), pid(A)", disposable=True).value)
    assert call("run", "released(mark), A = yes").value is None


def test_no_worker_outlives_a_killed_caller(goals):
    code = "call('run', 'pid(P), improved(P), spin', on_progress=lambda pid: print(pid, flush=True))"
    with python(code, goals) as caller:
        pid = int(caller.stdout.readline())
        caller.kill()
    assert ends(pid)


def test_a_forked_caller_has_its_own_workers(goals):
    code = (
        "pid = call('pid')\n"
        "if not os.fork(): sys.exit(call('pid') == pid)\n"
        "print(os.wait()[1], call('pid') == pid, 'pandas' in sys.modules or 'numpy' in sys.modules)"
    )
    assert python(code, goals).communicate()[0] == "0 True False\n"


def test_the_locale_does_not_matter(goals):
    code = "warm_up(); print(call('upcase_atom', '\\xe9') == '\\xc9')"
    assert python(code, goals, LC_ALL="C").communicate()[0] == "True\n"


def test_personal_prolog_settings_do_not_matter(goals, tmp_path):
    settings = tmp_path / ".config" / "swi-prolog" / "init.pl"
    settings.parent.mkdir(parents=True)
    settings.write_text(":- set_prolog_flag(prefer_rationals, true).")
    code = "print(call('run', 'A is 1 / 2'), call('getenv', 'HOME'))"
    assert python(code, goals, HOME=str(tmp_path)).communicate()[0] == f"0.5 {tmp_path}\n"


def test_without_prolog_the_error_says_how_to_get_it(call, monkeypatch, tmp_path):
    monkeypatch.delenv("CELLOGIC_SWIPL", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    with pytest.raises(EngineError, match=r"not found.*apt-get install"):
        call("echo", 1)
    assert "not found" in diagnosis()["problem"]


def test_diagnosis_names_the_bridge(monkeypatch):
    monkeypatch.setenv("CELLOGIC_BRIDGE", "pyswip")
    report = diagnosis()
    assert (report["bridge"], report["problem"]) == ("pyswip", None)
    assert int(report["swi-prolog"].split(".")[0]) >= 9
