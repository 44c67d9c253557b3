"""The XSLT 1.0 back end."""
