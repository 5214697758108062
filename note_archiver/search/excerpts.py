"""The passage to show of a note that was found."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate, islice

from note_archiver.notes.syntax.front_matter import body_start
from note_archiver.notes.text import printable
from note_archiver.search import tuning
from note_archiver.search.terms import LETTER, WORD
from note_archiver.search.texts import Text

SHOWN = 200  # characters
SHOWN_BEFORE = 50  # of them, when the match is far along its line
NEXT_LINES = 8
MAX_TERMS = 6  # the rarest are looked for
MAX_OCCURRENCES = 40  # of each
LINE_MARK = re.compile(r"^[\s>]*+(?:(?:#++|[*+-])\s+|[-=+]{3,}+\s*+$)?")  # of a quote, heading, list or rule

Place = tuple[int, int]  # a line and a column, from 0


class Excerpts:
    def __init__(self, text: Text) -> None:
        self._normalised = text.normalised
        self._masked = text.masked
        self._starts = [0, *accumulate(len(line) + 1 for line in self._normalised.split("\n"))]

    def place(self, offset: int) -> Place:
        line = bisect_right(self._starts, offset) - 1
        return line, offset - self._starts[line]

    def opening(self) -> Place:
        body = self._masked[body_start(self._masked) :].lstrip() or self._masked.lstrip()
        return (self._masked.count("\n", 0, len(self._masked) - len(body)) if body else 0), 0

    def densest(self, weights: Mapping[str, float]) -> tuple[Place, float]:
        """Where most of these terms stand together, and their share of the weight."""
        scores: Counter[Place] = Counter()
        first_columns: dict[Place, int] = {}
        rarest = sorted(filter(weights.get, weights), key=weights.__getitem__, reverse=True)[:MAX_TERMS]
        for term in rarest:
            stretches = set()
            for found in islice(_pattern(term).finditer(self._normalised), MAX_OCCURRENCES):
                line, column = self.place(found.start())
                stretch = (line, column // SHOWN)
                stretches.add(stretch)
                first_columns.setdefault(stretch, column)
            scores.update(dict.fromkeys(sorted(stretches), weights[term]))
        if not scores:
            return self.opening(), 0.0
        [(best, score)] = scores.most_common(1)
        return (best[0], first_columns[best]), score / sum(weights[term] for term in rarest)

    def at(self, place: Place) -> str:
        """On one line, and with what follows if there is room."""
        line, column = place
        first, *following = self._masked.split("\n", line + NEXT_LINES + 1)[line : line + NEXT_LINES + 1]
        if column > SHOWN - SHOWN_BEFORE:
            first = "…" + first[column - SHOWN_BEFORE :]
        pieces = [LINE_MARK.sub("", piece[: 2 * SHOWN]) for piece in (first, *following)]
        text = printable(" ".join(" ".join(pieces).split()))
        return text if len(text) <= SHOWN else text[:SHOWN].rstrip() + "…"


@lru_cache(maxsize=256)
def _pattern(term: str) -> re.Pattern[str]:
    """A stem is the start of its words, but for a last `i` that was a `y`."""
    if not WORD.match(term):
        return re.compile(re.escape(term))
    start = term[: tuning.KIN_BYTES] if term.isascii() and term.isalpha() else term
    spelt = re.sub("(?<=..)i$", "[iy]", re.escape(start))
    return re.compile(f"{spelt}(?<!{LETTER}{spelt})")
