"""Runs compiled stylesheets on six XSLT processors, and compares each with the evaluator."""
