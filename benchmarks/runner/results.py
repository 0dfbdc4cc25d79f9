"""The record of one run, which grows as jobs end."""

import datetime
import json
import os
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path

from benchmarks.runner.jobs import Job, Outcome, Row, Settings
from cellogic.files.atomic import atomic_write

FORMAT = 1


@dataclass
class Results:
    command: str
    settings: Settings
    jobs: list[Job]
    machines: list[Row]
    at_once: int | None  # None on a cluster
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    started: str = field(default_factory=lambda: datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"))
    load: float = field(default_factory=lambda: os.getloadavg()[0])
    _start: float = field(default_factory=time.monotonic)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(job.benchmark for job in self.jobs))

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._start

    def ended(self, name: str | None = None) -> list[Outcome]:
        """In the order of the plan, whatever order they ended in."""
        labels = (job.label for job in self.jobs if name in (None, job.benchmark))
        return [self.outcomes[label] for label in labels if label in self.outcomes]

    def failures(self, name: str | None = None) -> list[Outcome]:
        return [outcome for outcome in self.ended(name) if outcome.status != "done"]

    def waiting(self, name: str | None = None) -> int:
        return sum(job.label not in self.outcomes for job in self.jobs if name in (None, job.benchmark))

    def rows(self, name: str) -> list[Row]:
        def seed(job: Job) -> Row:
            return {"seed": job.arguments["seed"]} if "seed" in job.arguments else {}

        return [seed(outcome.job) | row for outcome in self.ended(name) for row in outcome.rows]

    def overview(self) -> list[Row]:
        return [
            {
                "benchmark": name,
                "jobs done": len(self.ended(name)) - len(self.failures(name)),
                "failed": len(self.failures(name)),
                "not run": self.waiting(name),
                "seconds": sum(outcome.seconds for outcome in self.ended(name)),
                "CPU seconds": sum(outcome.cpu_seconds for outcome in self.ended(name)),
            }
            for name in self.names
        ]

    def save(self, path: Path) -> None:
        document = {
            "format": FORMAT,
            "command": self.command,
            "started": self.started,
            "seconds": self.seconds,
            "complete": not self.waiting(),
            "settings": asdict(self.settings) | {"at_once": self.at_once},
            "load": self.load,
            "machines": self.machines,
            "jobs": [asdict(one.job) | {k: v for k, v in vars(one).items() if k != "job"} for one in self.ended()],
        }
        with atomic_write(path) as file:
            file.write(json.dumps(document, indent=1, allow_nan=False).encode())
