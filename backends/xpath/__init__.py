"""Element paths as XPath trees. Every back end that speaks XPath starts from these."""
