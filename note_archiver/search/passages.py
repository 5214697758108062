"""A note in pieces that the encoder can read whole."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from note_archiver.notes.secrets import HIDDEN

PASSAGE_BYTES = 500  # about as many tokens in English as in Chinese
MAX_PASSAGES = 32
NOISE = re.compile(
    rf"""
      https?://\S++
    | \]\( [^()\n]*+ \)                  # a link's address
    | < /? [a-zA-Z] [^<>\n]*+ >
    | [A-Za-z0-9+/=]{{60,}}+             # an image or a hash
    | {re.escape(HIDDEN)}
    | [-=_]{{3,}}+ | [\#*`|>\[\]]++
    """,
    re.VERBOSE,
)
PIECE = re.compile(r"\S{1,40}")  # Chinese has no spaces, so long runs are cut


class Passage(NamedTuple):
    place: tuple[int, int]  # its first line and column, from 0
    text: str


def passages(text: str) -> list[Passage]:
    """Of a very long note, an even choice from start to end."""
    found = list(_cut(text))
    if len(found) > MAX_PASSAGES:
        return [found[step * (len(found) - 1) // (MAX_PASSAGES - 1)] for step in range(MAX_PASSAGES)]
    return found


def first_passage(text: str) -> str:
    return next((passage.text for passage in _cut(text)), "")


def _cut(text: str) -> Iterator[Passage]:
    place = (0, 0)
    pieces: list[str] = []
    room = PASSAGE_BYTES
    for number, line in enumerate(text.split("\n")):
        for piece in PIECE.finditer(NOISE.sub(lambda noise: " " * len(noise[0]), line)):
            size = len(piece[0].encode(errors="replace")) + 1
            if size > room:
                yield Passage(place, " ".join(pieces))
                pieces = []
                room = PASSAGE_BYTES
            if not pieces:
                place = (number, piece.start())
            pieces.append(piece[0])
            room -= size
    if pieces:
        yield Passage(place, " ".join(pieces))
