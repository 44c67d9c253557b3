"""The visual builder's server, and in `static/` its page."""
