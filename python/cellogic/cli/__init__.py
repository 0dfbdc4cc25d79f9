"""The `cellogic` command, a thin front end over the facade.

`--help` must not wait for pandas or rich, so these modules import them, and the layers below, inside functions.
"""

from cellogic.cli.app import main

__all__ = ["main"]
