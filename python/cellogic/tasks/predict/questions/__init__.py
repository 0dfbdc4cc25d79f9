"""Active learning from relative queries: the user orders a row's neighbors, and gives no new label."""

from cellogic.tasks.predict.questions.asking import Answer, Answered, by_questions

__all__ = ["Answer", "Answered", "by_questions"]
