"""From raw trees to what users get: XML, JSON values and warnings."""
