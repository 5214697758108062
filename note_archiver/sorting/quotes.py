"""Passages that can stand as a note's evidence: verbatim, on one line, and free of secrets."""

import re

from note_archiver.notes.outline import FENCE, HEADING, split_front_matter
from note_archiver.notes.secrets import HIDDEN, mask
from note_archiver.notes.text import UNPRINTABLE

CANDIDATES = 4
MAX_BYTES = 130
SEARCHED = 1000
BREAK = re.compile(
    rf"(?<=[.!?])\s+(?=[A-Z])|[。！？；|\t]|\*\*|!?\[\[?(?![ xX]\])|\]\]|\]\([^()]*\)|https?://\S+|</?\w[^<>]*>"
    rf"|{re.escape(HIDDEN)}|\x1b\[[\d;]*\w|{UNPRINTABLE.pattern}"
)
LINE_MARK = re.compile(r"^(?:[\s>#*+-]|\[[ xX]\]|\d+[.)、](?!\d)|(?<=#\+)\w+:)+")


def quotable(text: str) -> list[str]:
    """Whole sentences of prose if there are any, otherwise whatever text there is."""
    front, body = split_front_matter(text)
    safe = mask(body.lstrip()[:SEARCHED])
    prose = HEADING.sub("", FENCE.sub("\n", safe))
    for source, shortest in ((prose, 24), (safe, 8), (f"{safe}\n{mask(front)}", 1)):
        found = []
        for piece in BREAK.split(source):
            quote = _shortened(LINE_MARK.sub("", piece).strip(" *_,:;，：、[()（"))
            if len(quote.encode()) >= shortest and re.search(r"\w", quote) and quote in text and mask(quote) == quote:
                found.append(quote)
                if len(found) == CANDIDATES:
                    break
        if found:
            return found
    return []


def _shortened(piece: str) -> str:
    if len(piece.encode()) <= MAX_BYTES:
        return piece
    head = piece.encode()[:MAX_BYTES].decode(errors="ignore")
    cut = max(head.rfind(mark) for mark in (", ", "，", "、"))
    cut = cut if cut > len(head) // 2 else head.rfind(" ")
    return head[:cut].rstrip() if cut > len(head) // 2 else head
