"""Operators: logic."""
