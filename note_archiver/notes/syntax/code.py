"""What is code in a note. Tags, pins and links are looked for only in the rest."""

import re
from functools import cached_property
from typing import NamedTuple

from note_archiver.notes.syntax.blocks import Block, find_blocks, find_fences
from note_archiver.notes.syntax.front_matter import body_start

BLANK = "\0"  # stands for each character of code, so that every other one keeps its place
SIGNS_OF_CODE = ("`", "$", "~~~", "    ", "\t")
INLINE_CODE = re.compile(
    r"""
      \\ [\\`$]                                                       # an escape, which opens nothing
    | ` (?<!``) (?P<ticks> `{0,7}+ ) (?!`) .+? ` (?<!``) (?P=ticks) (?!`)
    # Maths, unless a dot or a wikilink suggests two prices with a link between them.
    | \$ (?![\s\d]) (?P<maths> (?: (?!\[\[) [^$.\n`] )++ ) (?<=\S) \$
    """,
    re.VERBOSE | re.DOTALL,
)
CELL_BORDER = re.compile(r"((?<!\\)\||\n)")
HTML_CODE = re.compile(
    r"""
    < (?: (pre|code) [\s>] (?: (?! <\1[\s>] ) . ){0,20000}? </\1>
        | (?<! [^\n]< ) pre [\s>] .{0,20000}+ \Z )                    # opens a line, and is never closed
    """,
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
ORG_BLOCK = re.compile(
    r"""
    ^ [ \t]*+ \#\+begin_ (?P<kind> src | example ) \b [ ]*+ (?P<language> [\w+\#-]*+ ) .*+
    (?P<code> (?s: .*? ) )
    (?: ^ [ \t]*+ \#\+end_ (?P=kind) | \Z )
    """,
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
ORG_INLINE_CODE = re.compile(
    r"""
      ^ [ \t]*+ :[ ] .*                                               # a fixed-width line
    | (?<! [^\s({'"-] ) ([=~]) \S (?: [^\n]{0,500}? \S )?? \1 (?! [^\s.,;:!?')}"\[-] )
    """,
    re.VERBOSE | re.MULTILINE,
)
LANGUAGE = re.compile(r"[\w+#-]*")


class Snippet(NamedTuple):
    """A block of code between two marks."""

    start: int
    end: int
    language: str
    code: str


class Markdown:
    """Plain text is read as Markdown too. Each part is worked out when it is first asked for."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.body_start = body_start(text)

    @cached_property
    def blocks(self) -> list[Block]:
        return find_blocks(self.text, self.body_start)

    @cached_property
    def snippets(self) -> list[Snippet]:
        if "```" not in self.text and "~~~" not in self.text:
            return []
        return [self._snippet(fence) for fence in find_fences(self.text, self.body_start)]

    @cached_property
    def blanked(self) -> str:
        """The text with all its code blanked out."""
        pieces = []
        done = 0
        if any(sign in self.text for sign in SIGNS_OF_CODE):
            for block in self.blocks:
                pieces += [self.text[done : block.start], self._blanked(block)]
                done = block.end
        return HTML_CODE.sub(blank, "".join(pieces) + self.text[done:])

    def _snippet(self, block: Block) -> Snippet:
        language = LANGUAGE.findall(block.info)[0]
        code = self.text[block.start : block.end].partition("\n")[2]
        return Snippet(block.start, block.end, language, code.rstrip().rstrip("`~"))

    def _blanked(self, block: Block) -> str:
        text = self.text[block.start : block.end]
        if block.kind in ("fence", "indented"):
            return _blank_lines(text)
        if "`" not in text and "$" not in text:
            return text
        parts = CELL_BORDER.split(text) if block.kind == "table" else [text]  # a span ends with its cell
        return "".join(INLINE_CODE.sub(_blank_span, part) for part in parts)


class Org:
    """Offers the same parts as `Markdown`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.body_start = body_start(text)

    @cached_property
    def snippets(self) -> list[Snippet]:
        blocks = ORG_BLOCK.finditer(self.text, self.body_start)
        return [Snippet(*block.span(), block["language"], block["code"]) for block in blocks]

    @cached_property
    def blanked(self) -> str:
        return ORG_INLINE_CODE.sub(blank, ORG_BLOCK.sub(blank, self.text))


def without_snippets(note: Markdown | Org) -> str:
    """The note's body, with an empty line for each block of code."""
    pieces = []
    done = note.body_start
    for snippet in note.snippets:
        pieces.append(note.text[done : snippet.start])
        done = snippet.end
    return "\n\n".join([*pieces, note.text[done:]])


def blank(found: re.Match[str]) -> str:
    return _blank_lines(found[0])


def _blank_lines(text: str) -> str:
    return "\n".join([BLANK * len(line) for line in text.split("\n")])


def _blank_span(found: re.Match[str]) -> str:
    is_escape = found.lastindex is None
    return found[0] if is_escape else BLANK * len(found[0])
