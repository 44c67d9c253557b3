"""IR in, text out: XPath, XSLT, schemas, the pattern graph and host bundles."""
