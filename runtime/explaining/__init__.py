"""Tells what a wrapper is made of, and what its rules do on a page."""
