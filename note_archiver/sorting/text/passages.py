"""Passages that can stand as a note's evidence: verbatim, on one line, and free of secrets."""

import re
from itertools import islice

from note_archiver.notes.outline import split_front_matter, without_code, without_headings
from note_archiver.notes.secrets import HIDDEN, mask
from note_archiver.notes.text import UNPRINTABLE

CANDIDATES = 4
MAX_BYTES = 130
SEARCHED = 1000
LINE_BREAK = re.compile(rf"{re.escape(HIDDEN)}|\x1b\[[\d;]*\w|{UNPRINTABLE.pattern}")
BREAK = re.compile(
    rf"(?<=[.!?])(?<!\b[DM][rs]\.)(?<!\bMrs\.)(?<!\b(?:St|vs)\.)\s+(?=[A-Z])|[。！？；|\t]|\*\*|!\[\[[^\[\]\n]*\]\]"
    rf"|{LINE_BREAK.pattern}|!?\[\[?(?![ xX]\])|\]\]|\]\([^()]*\)|https?://\S+|</?\w[^<>]*>"
)
LINE_MARK = re.compile(r"^(?:[\s>#*+-]|\[[ xX]\]|\d+[.)、](?!\d)|(?<=#\+)\w+:)+")


def quotable(text: str) -> list[str]:
    """Whole sentences of prose if there are any. Otherwise shorter pieces, and at the last any line."""
    return passages(text, 24) or passages(text, 8) or _lines(text)


def passages(text: str, shortest: int) -> list[str]:
    """The first few pieces of prose that have so many bytes."""
    safe = split_front_matter(text)[1].lstrip()[:SEARCHED]
    return _verbatim(BREAK.split(without_headings(without_code(safe))), text, shortest)


def _lines(text: str) -> list[str]:
    front, body = split_front_matter(text)
    safe = f"{body.lstrip()[:SEARCHED]}\n{front}"
    pieces = [piece for piece in LINE_BREAK.split(safe) if not piece.lstrip().startswith(("```", "~~~"))]
    telling = [piece for piece in pieces if not re.fullmatch(r"\s*(?:[\w-]+:|!\[\[.*)\s*", piece)]
    return _verbatim(telling, text, 1) or _verbatim(LINE_BREAK.split(safe), text, 1)


def _verbatim(pieces: list[str], text: str, shortest: int) -> list[str]:
    quotes = (_shortened(LINE_MARK.sub("", piece).strip(" *_,:;，：、[()（")) for piece in pieces)
    fit = (
        q
        for q in quotes
        if len(q.encode()) >= shortest and re.search(r"\w", q) and q in text and HIDDEN not in q and mask(q) == q
    )
    return list(islice(fit, CANDIDATES))


def _shortened(piece: str) -> str:
    if len(piece.encode()) <= MAX_BYTES:
        return piece
    head = piece.encode()[:MAX_BYTES].decode(errors="ignore")
    cut = max(head.rfind(mark) for mark in (", ", "，", "、"))
    cut = cut if cut > len(head) // 2 else head.rfind(" ")
    return head[:cut].rstrip() if cut > len(head) // 2 else head
