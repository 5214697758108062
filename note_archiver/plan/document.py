"""The plan file as its user left it. It can be edited without losing a line of their own."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from note_archiver.errors import ArchiverError
from note_archiver.events import plural
from note_archiver.notes.names import PLAN_STAMP, base, lineage
from note_archiver.notes.text import printable
from note_archiver.plan.markup import CODE_SPAN, code, folder_in, heading_of, span_text
from note_archiver.plan.tree import branches

FORMAT = 1
HEADING = re.compile(r"\s*(#{1,2})(?:\s+|$|(?<=##)(?=[^#\s]))(.*?)(?:\s#+)?")
UNDERLINE = re.compile(r" {0,3}(?:(=+)|-{2,})")
TASK = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s*\\?[\[［【]\s*([xX✓✔√×]?)\s*\\?[\]］】](.*)")
ARROW = re.compile(r"\s*(?:→|-{1,2}\\?>|-&gt;|=>)\s*")
WRAPPED = re.compile(r"\s+(?![-*+•] |\d+[.)] |-\[|```|~~~|<!--|#)\S")  # the rest of a line that a formatter broke
FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})")
LEFT_HEADING = "# Left in place"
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
    def _text(self) -> str:
        arrow = f" → {code(self.rename)}" if self.rename else ""
        return f"- [{'x' if self.ticked else ' '}] {code(self.path)}{arrow}{self.rest}"


@dataclass(eq=False)
class Section:
    """Not to be changed once it has been read from, so that an edit costs only the sections that it replaces."""

    folder: str | None  # None for commentary
    lines: list[str | Item] = field(default_factory=list)  # a folder's heading is not among them
    line: int = 0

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
    def text(self) -> str:
        heading = [] if self.folder is None else [heading_of(self.folder)]
        return "".join(f"{line}\n" for line in (*heading, *self.lines))


@dataclass
class Document:
    sections: list[Section]
    unusable: list[tuple[int, str]] = field(default_factory=list)  # ticked lines that move nothing, and why

    def items(self) -> Iterator[tuple[Section, Item]]:
        return ((section, item) for section in self.sections for item in section.items)

    def text(self) -> str:
        text = "".join(section.text for section in self.sections).rstrip("\n") + "\n"
        return TREE.sub(lambda _: f"{TREE_FENCE}\n{self.overview()}\n~~~", text, count=1)

    def overview(self) -> str:
        ticked: Counter[str] = Counter()
        for section in self.sections:
            ticked[section.folder or "."] += section.ticked
        unticked = sum(len(section.items) for section in self.sections) - ticked.total()
        totals = f"{plural(ticked.total(), 'note')} ticked for {plural(len(+ticked), 'folder')}"
        return "\n".join([totals + (f", {unticked:,} unticked" if unticked else ""), *folder_tree(+ticked)])


def folder_tree(counts: Counter[str]) -> list[str]:
    """A drawn line for each folder, with the count of all that is in or under it."""
    totals: Counter[str] = Counter()
    for folder, count in counts.items():
        totals.update(dict.fromkeys(lineage(folder), count))
    return [f"{branch}{printable(base(folder))} ({totals[folder]:,})" for folder, branch in branches(totals).items()]


def parse(text: str) -> Document:
    if (stamp := PLAN_STAMP.search(text)) and int(stamp[1][:9]) > FORMAT:
        raise ArchiverError("This plan was written by a newer note-archiver. Upgrade to use it.")
    document = Document([Section(None)])
    lines = text.split("\n")
    closer, opened = "", 0  # what ends the code block or comment we are in, and where it began
    for number, raw in enumerate(lines, 1):
        line, section = raw.rstrip(), document.sections[-1]
        if closer:
            closed = closer in line if closer in ("-->", "%%") else line.lstrip().startswith(closer)
            closer = "" if closed else closer
        elif section.lines and isinstance(last := section.lines[-1], Item) and WRAPPED.match(line):
            joined = TASK.match(f"{last} {line.lstrip()}")
            section.lines[-1] = (joined and _item(joined, last.line)) or last
            continue
        elif task := TASK.match(line):
            item = _item(task, number)
            closer, opened = _opens(line), number
            if item and section.folder is not None:
                section.lines.append(item)
                continue
            if task[1]:
                why = "is not under a ## folder heading" if item else "has no `path` between backticks"
                document.unusable.append((number, why))
        elif heading := HEADING.fullmatch(line):
            is_folder = len(heading[1]) == 2
            document.sections.append(Section(folder_in(heading[2]) if is_folder else None, line=number))
            if is_folder:
                continue
        elif (underline := UNDERLINE.fullmatch(line)) and _stands_alone(lines, number - 2, section):
            title = str(section.lines.pop())
            if not underline[1]:
                document.sections.append(Section(folder_in(title.strip()), line=number - 1))
                continue
            document.sections.append(Section(None, [title]))
        else:
            closer, opened = _opens(line), number
        document.sections[-1].lines.append(raw)
    if closer:
        document.unusable.append((opened, f"opens a block that no {closer} closes, so all after it is commentary"))
    return document


def _item(task: re.Match[str], number: int) -> Item | None:
    if not (path := CODE_SPAN.search(task[2])):
        return None
    before, rest, rename = task[2][: path.start()].rstrip(), task[2][path.end() :], None
    outside = CODE_SPAN.sub(lambda span: "`" * len(span[0]), rest)
    if (arrow := ARROW.search(outside)) and (name := CODE_SPAN.match(rest, arrow.end())):
        rename, rest = span_text(name), rest[: arrow.start()] + rest[name.end() :]
    return Item(span_text(path), bool(task[1]), rename, rest + before, number)


def _stands_alone(lines: list[str], index: int, section: Section) -> bool:
    """Whether the line at `index` is a paragraph of one line, which an underline makes a heading."""
    is_text = index >= 0 and section.lines[-1:] == [lines[index]] and re.match(r"[^\s#>*+<~-]", lines[index])
    return bool(is_text) and (index == 0 or not lines[index - 1].strip()) and not lines[index].rstrip().endswith(".")


def _opens(line: str) -> str:
    if fence := FENCE.match(line):
        return fence[1]
    if "<!--" not in line and "%%" not in line:
        return ""
    outside = CODE_SPAN.sub("", line)
    return "-->" if outside.rfind("<!--") > outside.rfind("-->") else "%%" * (outside.count("%%") % 2)


def overview_in(text: str) -> str:
    """The totals and the tree at the top of a plan."""
    return "\n".join(tree[0].split("\n")[1:-1]) if (tree := TREE.search(text)) else ""


def stamped(text: str) -> str:
    return f"{text}\n<!-- note-archiver plan {FORMAT} {_fingerprint(text)} -->\n"


def is_untouched(text: str) -> bool:
    """Whether this is a plan of ours that nobody has edited."""
    stamp = PLAN_STAMP.search(text)
    return stamp is not None and stamp[2] == _fingerprint(PLAN_STAMP.sub("", text))


def _fingerprint(text: str) -> str:
    return hashlib.sha256(" ".join(text.split()).encode("utf-8", "replace")).hexdigest()[:12]
