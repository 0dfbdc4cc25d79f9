"""`extract`: type the first records of a text, and get them all."""

from cellogic.tasks.extract.task import extract

__all__ = ["extract"]
