"""Checks a program as a whole: parents, kinds, strata, entries and the shape of its output."""
