"""The plan file as its user left it. It can be edited without losing a line of their own."""

import hashlib
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

from note_archiver.events import plural
from note_archiver.notes.names import PLAN_STAMP, base, folded, lineage
from note_archiver.notes.text import printable
from note_archiver.plan.markup import CODE_SPAN, code, heading_of, span_text
from note_archiver.plan.tree import branches

FORMAT = 1
NOT_A_LETTER = re.compile(r"[\W_]+")
DESCRIPTION = re.compile(r" {0,3}[>＞》](?!\s*\[!)(.*)")  # a quotation, but not a callout
TREE_FENCE = "~~~tree"
TREE = re.compile(r"^(```|~~~)tree\n(?:[\d├└│ ].*\n)*?\1$", re.MULTILINE)


@dataclass(frozen=True)
class Item:
    """A note's line."""

    path: str
    ticked: bool
    rename: str | None = None
    rest: str = ""
    line: int = 0

    def __str__(self) -> str:
        return self._text

    @cached_property
    def checksum(self) -> int:
        """Of the letters and digits after the path, which a formatter leaves alone and a user's edit does not."""
        return zlib.crc32(NOT_A_LETTER.sub("", f"{self.rename or ''}{self.rest}").encode(errors="replace"))

    @cached_property
    def _text(self) -> str:
        arrow = f" → {code(self.rename)}" if self.rename else ""
        return f"- [{'x' if self.ticked else ' '}] {code(self.path)}{arrow}{self.rest}"


@dataclass(eq=False)
class Section:
    """Not to be changed once it has been read from, so that an edit costs only the sections that it replaces."""

    folder: str | None  # None for commentary
    lines: list[str | Item] = field(default_factory=list)  # a folder's heading is not among them
    line: int = 0

    @property
    def plain_folder(self) -> str:
        """With no stray slashes, and empty for the top."""
        return "" if self.folder in (None, ".") else str(self.folder).strip("/")

    @cached_property
    def description(self) -> str:
        """What the user says belongs in the folder: the quoted lines above its first note."""
        quoted = filter(None, (DESCRIPTION.match(line) for line in self.introduction))
        text = " ".join(found[1] for found in quoted).strip()
        span = CODE_SPAN.fullmatch(text)
        return " ".join((span_text(span) if span else text).split())

    @property
    def introduction(self) -> list[str]:
        return list(map(str, takewhile(lambda line: not isinstance(line, Item), self.lines)))

    @cached_property
    def items(self) -> list[Item]:
        return [line for line in self.lines if isinstance(line, Item)]

    @cached_property
    def paths(self) -> set[str]:
        return {item.path for item in self.items}

    @cached_property
    def ticked(self) -> int:
        return sum(item.ticked for item in self.items)

    @cached_property
    def ticked_folders(self) -> int:
        return sum(item.ticked and item.path.endswith("/") for item in self.items)

    @cached_property
    def text(self) -> str:
        heading = [] if self.folder is None else [heading_of(self.folder)]
        return "".join(f"{line}\n" for line in (*heading, *self.lines))


@dataclass
class Document:
    sections: list[Section]
    unusable: list[tuple[int, str]] = field(default_factory=list)  # ticked lines that move nothing, and why

    def items(self) -> Iterator[tuple[Section, Item]]:
        return ((section, item) for section in self.sections for item in section.items)

    def unticked(self) -> dict[str, str | None]:
        """By folded path, the folder that each note stands unticked under. None for a ticked one."""
        return {
            folded(item.path.replace("\\", "/").removeprefix("./")): None if item.ticked else section.plain_folder
            for section, item in self.items()
        }

    def text(self) -> str:
        text = "".join(section.text for section in self.sections).rstrip("\n") + "\n"
        return TREE.sub(lambda _: f"{TREE_FENCE}\n{self.overview()}\n~~~", text, count=1)

    def what_is_ticked(self) -> str:
        folders = sum(section.ticked_folders for section in self.sections)
        notes = sum(section.ticked for section in self.sections) - folders
        if folders and notes:
            return f"{plural(folders, 'folder')} and {plural(notes, 'note')}"
        return plural(folders, "folder") if folders else plural(notes, "note")

    def overview(self) -> str:
        ticked: Counter[str] = Counter()
        for section in self.sections:
            ticked[section.folder or "."] += section.ticked
        unticked = sum(len(section.items) for section in self.sections) - ticked.total()
        totals = f"{self.what_is_ticked()} ticked for {plural(len(+ticked), 'folder')}"
        if unticked:
            totals += f", {unticked:,} unticked"
        return "\n".join([totals, *folder_tree(+ticked)])


def folder_tree(counts: Counter[str]) -> list[str]:
    """A drawn line for each folder, with the count of all that is in or under it."""
    totals: Counter[str] = Counter()
    for folder, count in counts.items():
        totals.update(dict.fromkeys(lineage(folder), count))
    return [f"{branch}{printable(base(folder))} ({totals[folder]:,})" for folder, branch in branches(totals).items()]


def overview_in(text: str) -> str:
    """The totals and the tree at the top of a plan."""
    return "\n".join(tree[0].split("\n")[1:-1]) if (tree := TREE.search(text)) else ""


def stamped(document: Document, *, has_edits: bool = False) -> tuple[Document, str]:
    """The document with its stamp, and the stamp. One that holds a user's edits never passes for untouched."""
    stamp = _fingerprint(document.text()) + ("e" if has_edits else "")
    last = Section(None, [f"<!-- note-archiver plan {FORMAT} {stamp} -->"])
    return Document([*document.sections, last]), stamp


def stamp_in(text: str) -> str:
    found = PLAN_STAMP.search(text)
    return found[2] if found else ""


def is_untouched(text: str) -> bool:
    """Whether this is a plan of ours that nobody has edited."""
    stamp = PLAN_STAMP.search(text)
    return stamp is not None and stamp[2] == _fingerprint(PLAN_STAMP.sub("", text))


def _fingerprint(text: str) -> str:
    return hashlib.sha256(" ".join(text.split()).encode("utf-8", "replace")).hexdigest()[:12]
