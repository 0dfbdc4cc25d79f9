"""`wrangle`: color what belongs in one row, and get the tidy table."""

from cellogic.tasks.wrangle.task import wrangle

__all__ = ["wrangle"]
