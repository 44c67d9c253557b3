"""The `turbohtml` engine: a wrapper compiled to Python that queries the parser's own tree."""
