"""Completion under constraints: formulas fill what they determine, and an ensemble the rest."""
