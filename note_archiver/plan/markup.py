"""The little Markdown that a plan needs, written so that a user's text stays text."""

import html
import re

from note_archiver.notes.text import printable

CODE_SPAN = re.compile(r"(?<![`\\])(`+)(?!`)(.+?)(?<!`)\1(?!`)")
PLAIN_HEADING = re.compile(
    r"""[^\W_]
        (?: [^\W_] | [/.,'()+-]
          | [ ](?=\S)                 # single spaces
          | &(?=[ ])                  # not an entity
          | (?<=[^\W_])_(?=[^\W_])    # not emphasis
        )*""",
    re.VERBOSE,
)
PLAIN_SENTENCE = re.compile(
    r"""(?: [^\W_] | [ ,;'()，。、；：]
          | %(?!%)       # two would open a comment in Obsidian
          | [.:](?!\S)   # before a letter, these might make a link
        )*""",
    re.VERBOSE,
)


def inert(sentence: str) -> str:
    """As it is, or in a code span if it might be taken for markup."""
    return sentence if PLAIN_SENTENCE.fullmatch(sentence) else code(sentence)


def code(text: str) -> str:
    text = printable(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if text[:1] in "` " or text[-1:] in "` " else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def span_text(span: re.Match[str]) -> str:
    text = span[2]
    return text[1:-1] if text.startswith(" ") and text.endswith(" ") and text.strip() else text


def heading_of(folder: str) -> str:
    if not folder:
        return "## ."
    return f"## {folder if PLAIN_HEADING.fullmatch(folder) else code(folder)}"


def folder_in(heading: str) -> str:
    """The folder that a heading's text names, as typed: it may still be illegal."""
    if span := CODE_SPAN.fullmatch(heading):
        return span_text(span)
    text = re.sub(r"^\*\*(.+)\*\*$", r"\1", heading)
    text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
    text = re.sub(r"\\([\\_*&#()\[\]<>`~+!-])", r"\1", text)  # what formatters escape; other backslashes nest
    return re.sub(r"\s*[/\\]\s*", "/", text)
