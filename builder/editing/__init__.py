"""The visual builder's edits. Each turns a wrapper's text into new text, and leaves the rest of it as it was."""
