"""What was typed. Only `"a phrase"`, `#tag` and `in:Folder` mean anything but themselves, and nothing is an error."""

import re
from dataclasses import dataclass, field

from note_archiver.notes.names import folded, parent, typed_key
from note_archiver.notes.text import UNPRINTABLE
from note_archiver.search import tuning
from note_archiver.search.terms import LETTER, UNIT, UNSPACED_RUN, WORD, normalised, terms

MAX_CHARACTERS = 1000
SYNTAX = re.compile(
    r"""
      (?<!\S) (?i:in) [:：] (?: ["“] (?P<quoted_folder> [^"“”]++ ) ["”] | (?P<folder> \S++ ) )
    | (?<!\S) [#＃] (?P<tag> [^\s#"“”]++ )
    | ["“] (?P<phrase> [^"“”]*+ ) ["”]
    """,
    re.VERBOSE,
)
NAME_FROM_CODE = re.compile(r"[a-z][A-Z]|[A-Za-z0-9][_.:/][A-Za-z0-9]|[A-Za-z]-?\d|\d{3}")


class Phrase:
    """Words in a row, whatever marks or line ends stand between them."""

    def __init__(self, typed: str, *, literal: bool = False) -> None:
        text = normalised(typed).strip()
        units = UNIT.findall(text)
        self.terms = terms(text)
        pattern = re.escape(text)
        if units and not literal:
            first, *others = map(re.escape, units)
            start = f"(?<!{LETTER}{first})" if WORD.match(units[0]) else ""  # after it, so that the search is quick
            end = f"(?!{LETTER})" if WORD.match(units[-1]) else ""
            pattern = first + start + "".join(rf"[\W_]{{0,40}}?{other}" for other in others) + end
        self._pattern = re.compile(pattern)

    def find(self, text: str) -> int | None:
        """Where it starts in normalised text."""
        found = self._pattern.search(text)
        return found.start() if found else None


@dataclass
class Query:
    text: str = ""  # without its tags and folders
    phrases: list[Phrase] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)
    unfinished: str = ""  # the term that is still being typed

    @classmethod
    def parse(cls, typed: str, *, typing: bool = False) -> "Query":
        typed = UNPRINTABLE.sub(" ", typed[:MAX_CHARACTERS])
        query = cls()
        query.text = " ".join(SYNTAX.sub(query._take, typed).split())
        last = typed.rpartition(" ")[2]
        if typing and WORD.match(last[-1:]) and not SYNTAX.match(last):
            query.unfinished = terms(WORD.findall(normalised(last))[-1])[0]
        if query.text and not UNIT.search(query.text):  # an emoji, say, has no terms to be found by
            query.phrases.append(Phrase(query.text))
        return query

    @property
    def is_distinctive(self) -> bool:
        """Whether a note that holds this very text must be the one that is meant."""
        words = len(WORD.findall(self.text)) + len("".join(UNSPACED_RUN.findall(self.text))) / 2
        return words >= tuning.EXACT_WORDS or bool(NAME_FROM_CODE.search(self.text))

    def is_in_folders(self, path: str) -> bool:
        """In any of them. A folder is named by its whole path or by the end of it."""
        location = f"/{folded(parent(path))}/"
        return any(not folder or f"/{folder}/" in location for folder in self.folders)

    def _take(self, found: re.Match[str]) -> str:
        """Note one piece of syntax, and give the text that stands in its place."""
        if found["tag"]:
            self.tags.append(found["tag"])
            return ""
        if folder := found["folder"] or found["quoted_folder"]:
            self.folders.append(typed_key(folder))
            return ""
        if found["phrase"].strip():
            self.phrases.append(Phrase(found["phrase"]))
        return f" {found['phrase']} "
