"""`select`: color a few rows, and get the query."""

from cellogic.tasks.select.task import select

__all__ = ["select"]
