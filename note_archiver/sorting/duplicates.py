"""Notes with the same text, or nearly."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from note_archiver.notes.note import Note
from note_archiver.sorting import tuning
from note_archiver.sorting.text.profile import Profile


def duplicates(notes: Sequence[Note], profiles: Sequence[Profile]) -> tuple[list[list[str]], list[list[str]]]:
    """The paths of exact duplicates and of near ones, in groups."""
    by_digest = defaultdict(list)
    for row, note in enumerate(notes):
        by_digest[note.digest].append(row)
    exact = [[notes[row].path for row in rows] for rows in by_digest.values() if len(rows) > 1]

    distinct = [rows[0] for rows in by_digest.values() if len(profiles[rows[0]].ids) >= tuning.DUPLICATE_MIN_TERMS]
    groups = _near_duplicates([profiles[row] for row in distinct]) if distinct else []
    near = [[notes[distinct[place]].path for place in group] for group in groups]
    return exact, near


def _near_duplicates(profiles: Sequence[Profile]) -> list[list[int]]:
    first_of_group: dict[int, int] = {}
    for earlier, later in _likely_pairs(profiles):
        if later not in first_of_group and _jaccard(profiles[earlier], profiles[later]) >= tuning.DUPLICATE_OVERLAP:
            first_of_group[later] = first_of_group.get(earlier, earlier)
    groups: dict[int, list[int]] = {}
    for place, first in sorted(first_of_group.items()):
        groups.setdefault(first, [first]).append(place)
    return list(groups.values())


def _likely_pairs(profiles: Sequence[Profile]) -> Iterator[tuple[int, int]]:
    """By MinHash: notes that share most terms tend to share their smallest, however the terms are shuffled."""
    ids = np.concatenate([profile.ids for profile in profiles])
    starts = np.cumsum([0, *(len(profile.ids) for profile in profiles[:-1])])
    shuffles = np.random.default_rng(0).integers(np.iinfo(np.uint32).max, size=tuning.MINHASH_SHAPE, dtype=np.uint32)
    for band in shuffles | 1:  # an odd factor maps different ids to different values
        smallest = [np.minimum.reduceat(ids * factor, starts).tolist() for factor in band]
        first_with: dict[tuple[int, ...], int] = {}
        for place, signature in enumerate(zip(*smallest, strict=True)):
            earlier = first_with.setdefault(signature, place)
            if earlier != place:
                yield earlier, place


def _jaccard(one: Profile, other: Profile) -> float:
    """The share of their terms that two notes have in common."""
    shared = len(np.intersect1d(one.ids, other.ids, assume_unique=True))
    return shared / (len(one.ids) + len(other.ids) - shared)
