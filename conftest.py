"""For the tests and the docstring examples alike, and the processes that they start."""

import os
import tempfile

import pytest


def pytest_configure(config: pytest.Config) -> None:
    """The suggestions that a test takes must never reach the user's own data folder, nor theirs sway a test."""
    folder = tempfile.TemporaryDirectory(prefix="cellogic-data-")
    os.environ["CELLOGIC_DATA"] = folder.name
    config.add_cleanup(folder.cleanup)
