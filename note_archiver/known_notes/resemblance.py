"""Whether a note is one that we saw before, though it has been edited since."""

import heapq
import re
import zlib
from collections.abc import Collection

from note_archiver.notes.note import Note

WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+")  # a CJK character is a word
SAMPLED_CHARACTERS = 2000
SAMPLE_SIZE = 16
SAME_NOTE = 0.5  # more than this share of a note's sample survives ordinary editing


def shingles(note: Note, length: int | None = None) -> set[int]:
    """A hash of each three words in a row. Secrets are left out, since some of these are stored."""
    words = WORD.findall(note.masked[:length].casefold())
    triples = zip(words, words[1:], words[2:], strict=False)
    return {zlib.crc32(" ".join(triple).encode(errors="replace")) for triple in triples}


def sample_of(note: Note) -> tuple[int, ...]:
    """A few shingles from the start of a note. Empty if it has under three words."""
    return tuple(heapq.nsmallest(SAMPLE_SIZE, shingles(note, SAMPLED_CHARACTERS)))


def survives(sample: Collection[int], found: set[int]) -> bool:
    """Whether most of an old sample is among the shingles that are `found` in a note now."""
    return len(found.intersection(sample)) > SAME_NOTE * len(sample)


def are_versions(one: Note, other: Note) -> bool:
    """Whether either could have been edited into the other."""
    if one.digest == other.digest:
        return True
    return survives(sample_of(one), shingles(other)) or survives(sample_of(other), shingles(one))
