"""Regexes: Python's syntax, read into a tree that has no flags left in it, so that every engine agrees."""

from elog2xslt.compiler.regex.model import Regex, RegexError
from elog2xslt.compiler.regex.parser import parse, variables
from elog2xslt.compiler.regex.printers import to_javascript

__all__ = ["Regex", "RegexError", "parse", "to_javascript", "variables"]
