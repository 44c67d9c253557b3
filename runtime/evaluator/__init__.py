"""Evaluates a program in Python, as the language defines it. It shares no logic with the back ends."""
