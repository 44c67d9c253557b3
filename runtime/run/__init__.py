"""A whole run: inputs in, records out in a fixed order, on one core or many."""
