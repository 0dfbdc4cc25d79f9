"""A job: one verb through one interface. This process only measures, and all the work is done below it."""

import compileall
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import cellogic as cl
from benchmarks.runner.jobs import Row
from benchmarks.timing.meter import measured
from benchmarks.timing.plan import BASELINE, BRIDGES, PROLOG_GOALS, WITHOUT_REPLAY
from cellogic.engines import prolog_root, swipl_path

_OTHER_INPUT = 1000  # added to the seed: replay and warming up never see the input that is learned from
_BASELINE_RUNS = 3
_NO_MODEL = ("refused", "out of time")


def _in_session(function: str, *arguments: object) -> Any:
    return getattr(import_module("benchmarks.timing.session"), function)(*arguments)


def _new_session() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, get_context("spawn"))


@dataclass
class Trial:
    interface: str
    verb: str
    sizes: list[str]
    limit: float
    seed: int
    folder: Path

    def row(self, call: str, size: str, work: Callable[[], str], verb: str = "", root: int | None = None) -> Row:
        """`work` gives the status. A refusal is a result too, with its time."""
        with measured(root) as figures:
            try:
                status = work()
            except cl.OutOfTime:
                status = "out of time"
            except cl.Error as refusal:
                status = f"refused: {refusal}"
            except subprocess.TimeoutExpired:
                status = "stopped"
        names = {"interface": self.interface, "verb": verb or self.verb, "call": call, "size": size}
        return names | {"status": status} | figures

    def inputs(self, writer: str, wanted: list[tuple[str, str, int]]) -> list[tuple[Path, dict[str, Any]]]:
        """For each verb, size and seed. The process that writes them has ended before anything is measured."""
        with _new_session() as session:
            return [
                session.submit(_in_session, writer, *each, self.folder / "-".join(map(str, each))).result()
                for each in wanted
            ]


def _python(trial: Trial) -> Iterator[Row]:
    os.environ["CELLOGIC_BRIDGE"] = trial.interface
    with _new_session() as session:

        def call(function: str, *arguments: object) -> Any:
            return session.submit(_in_session, function, *arguments).result()

        def prepare(size: str, seed: int) -> None:
            call("prepare", trial.verb, size, seed, trial.folder / f"{size}-{seed}")

        prepare("100", trial.seed + 2 * _OTHER_INPUT)
        call("learn", trial.verb, 60)
        for size in trial.sizes:
            prepare(size, trial.seed)
            yield (learned := trial.row("learn", size, partial(call, "learn", trial.verb, trial.limit)))
            if trial.verb not in WITHOUT_REPLAY and learned["status"].partition(":")[0] not in _NO_MODEL:
                prepare(size, trial.seed + _OTHER_INPUT)
                yield trial.row("replay", size, partial(call, "replay", trial.limit))


def _flags(options: dict[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        for each in value if name == "example" else [value]:
            yield "-k" if name == "k" else f"--{name}"
            yield ",".join(map(str, each)) if isinstance(each, list) else str(each)


def _status(command: list[object], seconds: float) -> str:
    ended = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=seconds, check=False)
    if ended.returncode == 1 and ended.stderr.startswith("Error: "):
        return f"refused: {ended.stderr.removeprefix('Error: ').strip()}"
    if ended.returncode not in (0, 3):  # 3 is `check` with a finding
        raise RuntimeError(f"{command} ended with {ended.returncode}: {ended.stderr[-2000:]}")
    return "cut short" if "cut short" in ended.stdout.lower() else "finished"


def _command(trial: Trial) -> Iterator[Row]:
    if trial.verb == BASELINE:
        importing = partial(_status, [sys.executable, "-c", "import pandas"], 60)
        runs = sorted((trial.row("learn", "100", importing) for _ in range(_BASELINE_RUNS)), key=lambda r: r["seconds"])
        yield runs[_BASELINE_RUNS // 2]
        return
    replays = trial.verb not in WITHOUT_REPLAY
    seeds = [trial.seed, trial.seed + _OTHER_INPUT][: 1 + replays]
    files = iter(trial.inputs("write_files", [(trial.verb, size, seed) for size in trial.sizes for seed in seeds]))
    limit: list[object] = [] if trial.verb == "suggest" else ["--timeout", trial.limit]

    def command(*arguments: object) -> Callable[[], str]:
        return partial(_status, [sys.executable, "-m", "cellogic", *arguments, *limit], 2 * trial.limit)

    for size in trial.sizes:
        (file, options), model = next(files), trial.folder / f"{size}.pl"
        output = ["-o", trial.folder / "out.csv"] if replays else []
        saving = ["--save-model", model] if replays else []
        yield trial.row("learn", size, command(trial.verb, file, *_flags(options), *output, *saving))
        if replays and (other := next(files)[0]) and model.exists():
            yield trial.row("replay", size, command("apply", model, other, *output))


def _prolog(trial: Trial) -> Iterator[Row]:
    files = trial.inputs("write_facts", [(trial.verb, size, trial.seed) for size in trial.sizes])
    for size, (file, options) in zip(trial.sizes, files, strict=True):
        # JSON's strings and lists are Prolog's too.
        goal = PROLOG_GOALS[trial.verb].format(file=json.dumps(str(file)), example=json.dumps(options.get("example")))
        start = [swipl_path(), "-f", "none", "-p", f"library={prolog_root()}", "-g", "use_module(library(cellogic))"]
        yield trial.row("learn", size, partial(_status, [*start, "-g", goal, "-t", "halt"], trial.limit))


def timed(interface: str, verb: str, sizes: list[str], limit: float, seed: int) -> list[Row]:
    compileall.compile_dir(Path(cl.__file__).parent, quiet=2)  # as installing does, or each cold start would compile
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CELLOGIC_DATA"] = folder  # the choices that `suggest` remembers are the user's own
        trial = Trial(interface, verb, sizes, limit, seed, Path(folder))
        if interface == "page":
            return list(import_module("benchmarks.timing.page").rows(trial))
        return list((_python if interface in BRIDGES else _command if interface == "command" else _prolog)(trial))
