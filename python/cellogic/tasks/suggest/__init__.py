"""`suggest`: which verbs a workbook and its colors call for."""
