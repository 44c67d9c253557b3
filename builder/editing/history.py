"""Undo and redo, over whole texts."""

from __future__ import annotations

from collections import deque

MAX_STEPS = 500


class History:
    def __init__(self, text: str) -> None:
        self.text = text
        self.earlier: deque[str] = deque(maxlen=MAX_STEPS)
        self.later: list[str] = []
        self._run = ""

    def record(self, text: str, run: str = "") -> None:
        """Changes in a row that name the same run, as typing does, are one step."""
        if text == self.text:
            return
        if not run or run != self._run:
            self.earlier.append(self.text)
        self.text, self._run = text, run
        self.later.clear()

    def undo(self) -> None:
        if self.earlier:
            self.later.append(self.text)
            self.text, self._run = self.earlier.pop(), ""

    def redo(self) -> None:
        if self.later:
            self.earlier.append(self.text)
            self.text, self._run = self.later.pop(), ""
