"""Ranking by words, with BM25. Each note has a row of its terms in order, and all rows are bisected at once."""

from collections.abc import Iterable, Mapping, Sequence
from math import log

import numpy as np

from note_archiver.notes.names import lineage
from note_archiver.search import tuning
from note_archiver.search.terms import ENGLISH, FIRST_LABEL, id_range, name_id, normalised, tag_id, term_id, term_ids
from note_archiver.search.texts import Text
from note_archiver.sorting.vectors.arrays import Matrix, Rows

ENTRY = np.dtype([("id", "<u8"), ("count", "u1"), ("places", "u1")])
NAME, HEADING, OPENING = 1, 2, 4  # the places where a term may stand
LAST_ID = 2**64 - 1  # ends each row, so that bisecting never leaves it
MAX_KIN = 4  # terms of one note are counted
SHORTEST_STEM = 3  # bytes
SAMPLE_ENTRIES = 300_000
RECENT_TERMS = 100


def words_row(name: str, text: Text) -> bytes:
    labels = {tag_id(tag) for nested in text.tags for tag in lineage(nested)}
    labels |= {name_id(known_as) for known_as in (name, text.title) if known_as}
    if text.is_english:
        labels.add(ENGLISH)
    body = text.normalised
    ids, counts = np.unique(term_ids(f"{normalised(name)}\n{body}"), return_counts=True)

    row = np.zeros(len(ids) + len(labels) + 1, ENTRY)
    row["id"] = np.concatenate([ids, np.array([*sorted(labels), LAST_ID], np.uint64)])
    row["count"][: len(ids)] = np.minimum(counts, 255)
    opening = body.lstrip()[: tuning.OPENING_BYTES].encode(errors="replace")[: tuning.OPENING_BYTES]
    parts = {
        NAME: normalised(f"{name}\n{text.title}"),
        HEADING: normalised("\n".join(text.headings)),
        OPENING: opening.decode(errors="ignore"),
    }
    for place, part in parts.items():
        wanted = term_ids(part)
        positions = np.searchsorted(ids, wanted)
        row["places"][positions[row["id"][positions] == wanted]] |= place
    return row.tobytes()


class WordIndex:
    def __init__(self, rows: Sequence[bytes]) -> None:
        entries = np.frombuffer(b"".join(rows), ENTRY)
        self._ids = entries["id"]
        self._counts = entries["count"]
        self._places = entries["places"]
        self._sizes = np.fromiter(map(len, rows), np.intp, len(rows)) // ENTRY.itemsize
        self._starts = np.cumsum(self._sizes) - self._sizes
        self._recent: dict[int, Rows] = {}
        lengths = np.add.reduceat(self._counts, self._starts, dtype=np.uint32) + 1.0
        relative = lengths * len(rows) / max(lengths.sum(), 1)
        self._damping = tuning.SATURATION * (1 - tuning.LENGTH_DISCOUNT + tuning.LENGTH_DISCOUNT * relative)

    def __len__(self) -> int:
        return len(self._sizes)

    def having(self, ids: Iterable[int]) -> Matrix:
        """Whether each note has all of these."""
        found = np.ones(len(self), bool)
        for wanted in set(ids):
            found &= self._ids[self._positions(wanted)] == np.uint64(wanted)
        return found

    def scores(self, wanted: Iterable[str], unfinished: str = "") -> tuple[Matrix, dict[str, float]]:
        """Of each note; and what each term weighs."""
        scores = np.zeros(len(self))
        weights = {}
        for term in dict.fromkeys(wanted):
            exact, weights[term] = self._scores_between(term_id(term), term_id(term))
            kin, kin_weight = exact, weights[term]
            spelling = term.encode()
            if term == unfinished:
                kin, kin_weight = self._scores_of_start(spelling)
            elif len(spelling) >= tuning.KIN_BYTES and term.isascii() and term.isalpha():
                kin, kin_weight = self._scores_between(*id_range(spelling[: tuning.KIN_BYTES]))
            scores += exact + tuning.KIN_WEIGHT * kin
            weights[term] = weights[term] or kin_weight
        return scores, weights

    def telling_terms(self, counts: Mapping[str, int]) -> list[str]:
        """Those of one note's terms that set it apart and that others share, judged by a sample of all."""
        ordered = sorted(counts, key=term_id)
        ids = np.array([*map(term_id, ordered), FIRST_LABEL], np.uint64)
        step = len(self._ids) // SAMPLE_ENTRIES + 1
        sample = self._ids[::step]
        nearest = np.searchsorted(ids[:-1], sample)
        frequencies = np.bincount(nearest[ids[nearest] == sample], minlength=len(ids))[:-1] * step
        weights = {
            term: (1 + log(counts[term])) * self._idf(frequency or step)
            for term, frequency in zip(ordered, frequencies.tolist(), strict=True)
            if frequency > 1 or step > 1
        }
        return sorted(weights, key=weights.__getitem__, reverse=True)[: tuning.RELATED_TERMS]

    def _scores_of_start(self, start: bytes) -> tuple[Matrix, float]:
        """Half a word may be longer than the stem that it will have: `runni`."""
        scores, weight = self._scores_between(*id_range(start))
        for cut in range(1, 4):
            if not weight and len(start) - cut >= SHORTEST_STEM:
                stem = term_id(start[:-cut].decode(errors="ignore"))
                scores, weight = self._scores_between(stem, stem)
        return scores, weight

    def _scores_between(self, least: int, greatest: int) -> tuple[Matrix, float]:
        """Taking all the terms in this range as one. The weight is 0 if no note has any."""
        counts = np.zeros(len(self))
        places = np.zeros(len(self), np.uint8)
        notes = np.arange(len(self))
        positions = self._positions(least)
        for _ in range(MAX_KIN):
            within = self._ids[positions] <= np.uint64(greatest)
            notes = notes[within]
            positions = positions[within]
            counts[notes] += self._counts[positions]
            places[notes] |= self._places[positions]
            positions += 1
        strength = counts / (counts + self._damping)
        for place, bonus in ((NAME, tuning.IN_NAME), (HEADING, tuning.IN_HEADING), (OPENING, tuning.IN_OPENING)):
            strength[places & place > 0] += bonus
        frequency = int(np.count_nonzero(counts))
        weight = self._idf(frequency) if frequency else 0.0
        return weight * strength, weight

    def _idf(self, frequency: int) -> float:
        return log(1 + max(len(self) - frequency + 0.5, 0.5) / (frequency + 0.5))

    def _positions(self, wanted: int) -> Rows:
        """They are kept, since each key of a query asks for most of the same terms."""
        positions = self._recent.get(wanted)
        if positions is None:
            if len(self._recent) >= RECENT_TERMS:
                self._recent = {}
            positions = self._recent[wanted] = self._bisect(wanted)
        return positions

    def _bisect(self, wanted: int) -> Rows:
        """For each note, the position of its first term that is not less than this."""
        low = self._starts
        high = self._starts + self._sizes - 1
        for _ in range(int(self._sizes.max(initial=0)).bit_length()):
            middle = (low + high) >> 1
            is_before = self._ids[middle] < np.uint64(wanted)
            low = np.where(is_before, middle + 1, low)
            high = np.where(is_before, high, middle)
        return low
