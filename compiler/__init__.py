"""Source in, checked IR out."""
