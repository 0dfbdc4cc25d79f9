"""`transform`: type one example, and get the column."""

from cellogic.tasks.transform.task import transform

__all__ = ["transform"]
