"""Notes with the same text, or nearly."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from note_archiver.notes.note import Note
from note_archiver.sorting.text.profile import Profile

NEAR = 0.8  # the share of their terms that two notes have in common
MIN_TERMS = 15
BANDS, BAND_WIDTH = 6, 4


def duplicates(notes: Sequence[Note], profiles: Sequence[Profile]) -> tuple[list[list[str]], list[list[str]]]:
    """The paths of exact duplicates and of near ones, in groups."""
    same: dict[str, list[int]] = defaultdict(list)
    for row, note in enumerate(notes):
        same[note.digest].append(row)
    distinct = [rows[0] for rows in same.values() if len(profiles[rows[0]].ids) >= MIN_TERMS]
    near = [[distinct[place] for place in group] for group in _near([profiles[row] for row in distinct])]
    exact = [rows for rows in same.values() if len(rows) > 1]
    return [[notes[row].path for row in rows] for rows in exact], [[notes[row].path for row in rows] for rows in near]


def _near(profiles: Sequence[Profile]) -> list[list[int]]:
    """MinHash brings likely pairs together, so that not every pair is compared."""
    if not profiles:
        return []
    ids = np.concatenate([profile.ids for profile in profiles])
    starts = np.cumsum([0, *(len(profile.ids) for profile in profiles[:-1])])
    scramblers = np.random.default_rng(0).integers(2**32, size=(BANDS, BAND_WIDTH), dtype=np.uint32) | 1
    leader: dict[int, int] = {}
    for band in scramblers:
        sketch = sum(
            np.minimum.reduceat(ids * scrambler, starts).astype(np.int64) * 31**i for i, scrambler in enumerate(band)
        )
        first: dict[int, int] = {}
        for row, key in enumerate(np.asarray(sketch).tolist()):
            other = first.setdefault(key, row)
            if other != row and row not in leader:
                shared = len(np.intersect1d(profiles[row].ids, profiles[other].ids, assume_unique=True))
                if shared >= NEAR * (len(profiles[row].ids) + len(profiles[other].ids) - shared):
                    leader[row] = leader.get(other, other)
    groups: dict[int, list[int]] = {}
    for row, head in sorted(leader.items()):
        groups.setdefault(head, [head]).append(row)
    return list(groups.values())
