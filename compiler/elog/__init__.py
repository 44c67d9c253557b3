"""The Elog front end: source text to statements, and their terms to IR."""
