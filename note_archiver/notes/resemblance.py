"""Whether a text is one that we saw before, though it has been edited since."""

import re
import zlib
from collections.abc import Collection, Sequence

from note_archiver.notes.syntax.front_matter import split_front_matter

PHRASE_WORDS = 3
WORD = re.compile(
    r"""
    \n                          # where a line starts counts, so that one short line is a phrase
    | [\u3040-\u9fff]           # Chinese and Japanese, a character at a time
    | [^\W\u3040-\u9fff]+
    """,
    re.VERBOSE,
)
HEADING_STARTS = ("# ", "## ", "### ", "#### ")


def words_in(text: str) -> list[str]:
    """Front matter and headings count only if there is nothing else, since notes from one template share them."""
    _, body = split_front_matter(text)
    lines = [line for line in (body.strip() or text).casefold().splitlines() if line.strip()]
    own_lines = [line for line in lines if not line.startswith(HEADING_STARTS)]
    return WORD.findall("\n".join(["", *(own_lines or lines)]))


def sample(words: Sequence[str], size: int, length: int = PHRASE_WORDS) -> tuple[int, ...]:
    """Checksums of a few phrases, from all over the text."""
    count = len(words) - length + 1
    if not words or count < 1:
        return ()
    starts = sorted({count * step // size for step in range(size)})
    return tuple(_checksum(words[start : start + length]) for start in starts)


def phrases_in(words: Sequence[str], length: int = PHRASE_WORDS) -> set[int]:
    return {_checksum(words[start : start + length]) for start in range(len(words) - length + 1)}


def surviving_share(old_sample: Collection[int], phrases: set[int]) -> float:
    """How much of the old text is still among these phrases."""
    if not old_sample:
        return 0.0
    return sum(phrase in phrases for phrase in old_sample) / len(old_sample)


def _checksum(words: Sequence[str]) -> int:
    return zlib.crc32(" ".join(words).encode(errors="replace"))
