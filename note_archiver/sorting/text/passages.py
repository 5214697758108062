"""Passages of a note's masked text that can stand as its evidence: verbatim, and on one line."""

import re

from note_archiver.notes.outline import split_front_matter, without_code, without_headings
from note_archiver.notes.secrets import HIDDEN
from note_archiver.notes.text import UNPRINTABLE
from note_archiver.sorting import tuning

LINE_BREAK = re.compile(rf"{re.escape(HIDDEN)}|\x1b\[[\d;]*\w|{UNPRINTABLE.pattern}")
PASSAGE_BREAK = re.compile(
    r"""
      (?<=[.!?]) (?<!\b[DM][rs]\.) (?<!\bMrs\.) (?<!\b(?:St|vs)\.) \s+ (?=[A-Z])  # the end of a sentence
    | [。！？；|\t]
    | \*\*
    | !\[\[ [^\[\]\n]* \]\]                                                       # an embed
    | !?\[\[? (?![ xX]\]) | \]\] | \]\( [^()]* \)                                 # the markup of a link
    | https?://\S+
    | </?\w[^<>]*>
    """,
    re.VERBOSE,
)
LINE_MARK = re.compile(r"^(?:[\s>#*+-]|\[[ xX]\]|\d+[.)、](?!\d)|(?<=#\+)\w+:)+")
BARE_KEY_OR_EMBED = re.compile(r"\s*(?:[\w-]+:|!\[\[.*)\s*")
LOOSE_PUNCTUATION = " *_,:;，：、[()（"


def quotable(text: str) -> list[str]:
    """Whole sentences of prose if there are any. Otherwise shorter pieces, and at the last any line."""
    return passages(text, tuning.SENTENCE_BYTES) or passages(text, tuning.SHORT_QUOTE_BYTES) or _lines(text)


def passages(text: str, shortest: int) -> list[str]:
    """The first few pieces of prose that have so many bytes."""
    _, body = split_front_matter(text)
    prose = without_headings(without_code(body.lstrip()[: tuning.HEAD_CHARACTERS]))
    pieces = [piece for line in LINE_BREAK.split(prose) for piece in PASSAGE_BREAK.split(line)]
    return _verbatim(pieces, text, shortest)


def _lines(text: str) -> list[str]:
    front, body = split_front_matter(text)
    lines = LINE_BREAK.split(f"{body.lstrip()[: tuning.HEAD_CHARACTERS]}\n{front}")
    not_fences = [line for line in lines if not line.lstrip().startswith(("```", "~~~"))]
    telling = [line for line in not_fences if not BARE_KEY_OR_EMBED.fullmatch(line)]
    return _verbatim(telling, text, 1) or _verbatim(lines, text, 1)


def _verbatim(pieces: list[str], text: str, shortest: int) -> list[str]:
    """Only what stands between the hidden parts counts, so that a piece of the mark is never a quote."""
    visible = text.replace(HIDDEN, "\n")
    quotes = []
    for piece in filter(None, pieces):
        quote = _shortened(LINE_MARK.sub("", piece).strip(LOOSE_PUNCTUATION))
        if len(quote.encode()) >= shortest and re.search(r"\w", quote) and quote in visible:
            quotes.append(quote)
        if len(quotes) == tuning.QUOTE_CANDIDATES:
            break
    return quotes


def _shortened(piece: str) -> str:
    """At a comma, or else a space, in its second half."""
    if len(piece.encode()) <= tuning.QUOTE_BYTES:
        return piece
    head = piece.encode()[: tuning.QUOTE_BYTES].decode(errors="ignore")
    for marks in ((", ", "，", "、"), (" ",)):
        cut = max(head.rfind(mark) for mark in marks)
        if cut > len(head) // 2:
            return head[:cut].rstrip()
    return head
