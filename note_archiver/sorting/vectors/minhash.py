"""MinHash: notes that share most terms tend to share their smallest, however the terms are shuffled."""

from collections.abc import Sequence

import numpy as np

from note_archiver.sorting import tuning
from note_archiver.sorting.text.profile import Profile
from note_archiver.sorting.vectors.arrays import Matrix

GOLDEN = 0x9E3779B1  # its powers are odd, so each maps different ids to different values, and they are far apart


def signatures(profiles: Sequence[Profile]) -> Matrix:
    """A few numbers for each note, of which near duplicates are likely to share one. Zeros for a short note."""
    bands, width = tuning.MINHASH_SHAPE
    found = np.zeros((len(profiles), bands), np.uint32)
    rows = [row for row, profile in enumerate(profiles) if len(profile.ids) >= tuning.DUPLICATE_MIN_TERMS]
    if not rows:
        return found
    ids = np.concatenate([profiles[row].ids for row in rows])
    starts = np.cumsum([0, *(len(profiles[row].ids) for row in rows[:-1])])
    for shuffle in range(bands * width):
        factor = np.uint32(pow(GOLDEN, shuffle + 1, 2**32))
        found[rows, shuffle // width] += np.minimum.reduceat(ids * factor, starts) * factor
    return found
