"""Rule learning on generated and public tasks, scored on unseen examples, beside Popper where it is given."""

from collections.abc import Iterator

from benchmarks.ilp import learners, public, scoring
from benchmarks.ilp_tasks import KINDS
from benchmarks.runner.jobs import Job, Row, Settings

QUICK_SECONDS, FULL_SECONDS = 5, 20  # for one learner on one task
NOISY_EXAMPLES = 30  # of each sign: among ten, a wrong label cannot be told from a rule

# Each experiment varies the argument of the generator that it is named after.
LEVELS: dict[str, list[float]] = {
    "examples": [1, 2, 5, 10, 20],
    "noise": [0, 0.05, 0.1, 0.2],
    "irrelevant": [0, 5, 20],
}
QUICK_LEVELS: dict[str, list[float]] = {"examples": [1, 3, 10], "noise": [0, 0.1], "irrelevant": [0, 5]}
QUICK_TASKS = ["trains_two_cars", "zendo_touching", "grandparent", "reachable", "droplast", "robot_to_top", "domain"]
QUICK_VARIED = ["trains_one_car", "last"]


def planned_jobs(settings: Settings) -> Iterator[Job]:
    """Folders of public tasks take the place of the generated ones."""
    seconds = settings.timeout or (QUICK_SECONDS if settings.quick else FULL_SECONDS)
    # Each step of a trial has a limit of its own, so this one is only a backstop.
    limit = 2 * (seconds + learners.GRACE + 3 * scoring.SECONDS)
    for label, function, arguments in _public(settings) if settings.folders else _generated(settings):
        common = {"seconds": seconds, "popper": settings.popper}
        yield Job(f"ilp/{label}", f"benchmarks.ilp.trials:{function}", arguments | common, limit)


def _generated(settings: Settings) -> Iterator[tuple[str, str, Row]]:
    plan: list[tuple[str, str, Row]] = [("standard", name, {}) for name in (QUICK_TASKS if settings.quick else KINDS)]
    for experiment, levels in (QUICK_LEVELS if settings.quick else LEVELS).items():
        fixed = {"examples": NOISY_EXAMPLES} if experiment == "noise" else {}
        names = QUICK_VARIED if settings.quick else KINDS
        plan += [(experiment, name, fixed | {experiment: level}) for name in names for level in levels]
    for seed in settings.seeds:  # outermost, so that an interrupted run has whole seeds
        for experiment, name, options in plan:
            condition = f"{experiment}={options[experiment]}" if options else experiment
            arguments = {"experiment": experiment, "name": name, "seed": seed, "options": options}
            yield f"{condition}/{KINDS[name].family}/{name}/seed={seed}", "generated", arguments


def _public(settings: Settings) -> Iterator[tuple[str, str, Row]]:
    for (family, name), folder in public.tasks(settings.folders).items():
        label, arguments = f"public/{family}/{name}", {"family": family, "name": name, "folder": str(folder)}
        if public.test_file(folder).is_file():
            yield label, "from_folder", arguments | {"seed": None}
        else:
            yield from ((f"{label}/seed={seed}", "from_folder", arguments | {"seed": seed}) for seed in settings.seeds)
