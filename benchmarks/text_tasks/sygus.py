"""cvc5 on a task, as syntax-guided synthesis over strings, with the usual grammar of the SyGuS competition.

Run as a script, it solves the task on its standard input, so that it can be stopped from outside.
"""

import json
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from importlib import import_module

GRAMMAR = """
((Text String) (Place Int) (Test Bool))
((Text String ({inputs} {constants} (str.++ Text Text) (str.replace Text Text Text) (str.at Text Place)
               (str.from_int Place) (str.substr Text Place Place) (ite Test Text Text)))
 (Place Int (0 1 2 3 4 5 (- 1) (+ Place Place) (- Place Place) (str.len Text) (str.to_int Text)
             (str.indexof Text Text Place)))
 (Test Bool ((= Place Place) (str.prefixof Text Text) (str.suffixof Text Text) (str.contains Text Text))))
"""


def literal(text: str) -> str:
    return '"' + "".join(c if " " <= c <= "~" and c not in '"\\' else f"\\u{{{ord(c):x}}}" for c in text) + '"'


def problem(examples: Sequence[tuple[Sequence[str], str]]) -> str:
    """The constants are the examples' punctuation, and the words that every output has."""
    names = [f"in{number}" for number in range(len(examples[0][0]))]
    marks = {mark for inputs, output in examples for mark in re.findall(r"[\W_]", "".join([*inputs, output]))}
    words = set.intersection(*(set(re.findall(r"[^\W_]+", output)) for _, output in examples))
    words = {word for word in words if not all(word in " ".join(inputs) for inputs, _ in examples)}
    grammar = GRAMMAR.format(inputs=" ".join(names), constants=" ".join(map(literal, sorted({"", *marks, *words}))))
    parameters = " ".join(f"({name} String)" for name in names)
    rows = [f"(constraint (= (f {' '.join(map(literal, inputs))}) {literal(output)}))" for inputs, output in examples]
    return "\n".join(["(set-logic SLIA)", f"(synth-fun f ({parameters}) String {grammar})", *rows])


def attempt(
    examples: Sequence[tuple[Sequence[str], str]], others: Sequence[Sequence[str]], limit: float
) -> tuple[list[str], float]:
    """The answers for `others`, and the CPU seconds of solving. A task that is not solved in time costs the limit."""
    request = json.dumps([problem(examples), others, limit]).encode()
    try:
        done = subprocess.run([sys.executable, "-P", __file__], input=request, capture_output=True, timeout=limit + 0.5)
    except subprocess.TimeoutExpired:
        return [""] * len(others), limit
    if done.returncode:
        raise RuntimeError(f"cvc5 failed: {done.stderr.decode()[-300:]}")
    answers, seconds = json.loads(done.stdout)
    return answers, seconds


def _solved(source: str, others: Sequence[Sequence[str]], limit: float) -> tuple[list[str], float]:
    cvc5 = import_module("cvc5")  # optional, and without type hints
    terms = cvc5.TermManager()
    solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
    solver.setOption("sygus", "true")
    solver.setOption("incremental", "false")
    parser = cvc5.InputParser(solver, symbols)
    parser.setStringInput(cvc5.InputLanguage.SYGUS_2_1, source, "task")
    start = time.process_time()
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, symbols)
    is_solved = solver.checkSynth().hasSolution()
    if (seconds := time.process_time() - start) > limit or not is_solved:
        return [""] * len(others), min(seconds, limit)
    parser.setStringInput(cvc5.InputLanguage.SYGUS_2_1, "f", "name")
    function = solver.getSynthSolution(parser.nextTerm())
    rows = ([terms.mkString(literal(cell)[1:-1], True) for cell in inputs] for inputs in others)
    return [solver.simplify(function[1].substitute(list(function[0]), row)).getStringValue() for row in rows], seconds


if __name__ == "__main__":
    json.dump(_solved(*json.load(sys.stdin)), sys.stdout)
