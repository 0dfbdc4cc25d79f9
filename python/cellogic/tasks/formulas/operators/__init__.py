"""What each operator computes, exactly as a spreadsheet does. Importing a module here declares its operators."""

from cellogic.tasks.formulas.operators import arithmetic, dates, headers, logic, ranges, series, text

__all__ = ["arithmetic", "dates", "headers", "logic", "ranges", "series", "text"]
