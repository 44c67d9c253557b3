"""Learns a whole wrapper from example records."""
