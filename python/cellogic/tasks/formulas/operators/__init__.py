"""What each operator computes, exactly as a spreadsheet does. Importing a module here declares its operators."""

from cellogic.tasks.formulas.operators import arithmetic, dates, logic, ranges, series, text

__all__ = ["arithmetic", "dates", "logic", "ranges", "series", "text"]
