"""A note in pieces that the encoder can read whole."""

import re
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
    found: list[tuple[tuple[int, int], list[str]]] = []
    room = 0
    for number, line in enumerate(text.split("\n")):
        for piece in PIECE.finditer(NOISE.sub(lambda noise: " " * len(noise[0]), line)):
            size = len(piece[0].encode(errors="replace")) + 1
            if size > room:
                found.append(((number, piece.start()), []))
                room = PASSAGE_BYTES
            found[-1][1].append(piece[0])
            room -= size
    if len(found) > MAX_PASSAGES:
        found = [found[step * (len(found) - 1) // (MAX_PASSAGES - 1)] for step in range(MAX_PASSAGES)]
    return [Passage(place, " ".join(pieces)) for place, pieces in found]
