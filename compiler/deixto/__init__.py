"""DEiXTo's pattern files and projects: read into the IR, and written back."""
