"""Rewrites that make a stylesheet faster and plainer, and leave its output as it is. One pass a file."""
