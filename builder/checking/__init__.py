"""Checks a wrapper against saved pages and their approved records, and proposes repairs."""
