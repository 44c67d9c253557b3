"""The visual builder, and learning wrappers from examples."""
