"""XPath 1.0 as a tree: built by the back ends, parsed from `xpath("...")`, and written by one printer."""
