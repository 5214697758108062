"""The plan file as its user left it. It can be edited without losing a line of their own."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from note_archiver.errors import ArchiverError
from note_archiver.events import plural
from note_archiver.notes.names import PLAN_STAMP, base, folded, lineage
from note_archiver.notes.text import printable
from note_archiver.plan.markup import CODE_SPAN, code, folder_in, heading_of, span_text
from note_archiver.plan.tree import branches

FORMAT = 1
HEADING = re.compile(
    r"""\s* (\#{1,2})
        (?: \s+ | $ | (?<=\#\#)(?=[^\#\s]) )  # a folder's heading may lack its space
        (.*?) (?:\s\#+)?""",
    re.VERBOSE,
)
UNDERLINE = re.compile(r" {0,3}(?:(=+)|-{2,})")
TASK = re.compile(
    r"""\s* (?: [-*+•] | \d+[.)] ) \s*                      # any bullet
        \\?[\[［【] \s*+ ([xX✓✔√×]?) \s* \\?[\]］】]   # the box, as a formatter or an input method leaves it
        (.*)""",
    re.VERBOSE,
)
ARROW = re.compile(r"(?<!\s)\s*(?:→|-{1,2}\\?>|-&gt;|=>)\s*")
WRAPPED = re.compile(r"\s+(?![-*+•] |\d+[.)] |-\[|```|~~~|<!--|#)\S")  # the rest of a line that a formatter broke
FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})")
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

    @property
    def plain_folder(self) -> str:
        """With no stray slashes, and empty for the top."""
        return "" if self.folder in (None, ".") else str(self.folder).strip("/")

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

    def unticked(self) -> dict[str, str | None]:
        """By folded path, the folder that each note stands unticked under. None for a ticked one."""
        return {
            folded(item.path.replace("\\", "/").removeprefix("./")): None if item.ticked else section.plain_folder
            for section, item in self.items()
        }

    def text(self) -> str:
        text = "".join(section.text for section in self.sections).rstrip("\n") + "\n"
        return TREE.sub(lambda _: f"{TREE_FENCE}\n{self.overview()}\n~~~", text, count=1)

    def overview(self) -> str:
        ticked: Counter[str] = Counter()
        for section in self.sections:
            ticked[section.folder or "."] += section.ticked
        unticked = sum(len(section.items) for section in self.sections) - ticked.total()
        totals = f"{plural(ticked.total(), 'note')} ticked for {plural(len(+ticked), 'folder')}"
        if unticked:
            totals += f", {unticked:,} unticked"
        return "\n".join([totals, *folder_tree(+ticked)])


def folder_tree(counts: Counter[str]) -> list[str]:
    """A drawn line for each folder, with the count of all that is in or under it."""
    totals: Counter[str] = Counter()
    for folder, count in counts.items():
        totals.update(dict.fromkeys(lineage(folder), count))
    return [f"{branch}{printable(base(folder))} ({totals[folder]:,})" for folder, branch in branches(totals).items()]


def parse(text: str) -> Document:
    stamp = PLAN_STAMP.search(text)
    if stamp and int(stamp[1][:9]) > FORMAT:
        raise ArchiverError("This plan was written by a newer note-archiver. Upgrade to use it.")
    document = Document([Section(None)])
    lines = text.split("\n")
    closer = ""  # what ends the code block or comment that we are in
    opened = 0  # the line where that began
    for number, raw in enumerate(lines, 1):
        line = raw.rstrip()
        section = document.sections[-1]
        last = section.lines[-1] if section.lines else None
        if closer:
            closed = closer in line if closer in ("-->", "%%") else line.lstrip().startswith(closer)
            if closed:
                closer = ""
        elif isinstance(last, Item) and WRAPPED.match(line):
            joined = TASK.match(f"{last} {line.lstrip()}")
            section.lines[-1] = (joined and _item(joined, last.line)) or last
            continue
        elif task := TASK.match(line):
            item = _item(task, number)
            closer = _opens(line)
            opened = number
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
            closer = _opens(line)
            opened = number
        document.sections[-1].lines.append(raw)
    if closer:
        document.unusable.append((opened, f"opens a block that no {closer} closes, so all after it is commentary"))
    return document


def _item(task: re.Match[str], number: int) -> Item | None:
    if not (path := CODE_SPAN.search(task[2])):
        return None
    before = task[2][: path.start()].rstrip()
    rest = task[2][path.end() :]
    rename = None
    outside = CODE_SPAN.sub(lambda span: "`" * len(span[0]), rest)
    arrow = ARROW.search(outside)
    name = CODE_SPAN.match(rest, arrow.end()) if arrow else None
    if arrow and name:
        rename = span_text(name)
        rest = rest[: arrow.start()] + rest[name.end() :]
    return Item(span_text(path), bool(task[1]), rename, rest + before, number)


def _stands_alone(lines: list[str], index: int, section: Section) -> bool:
    """Whether the line at `index` is a paragraph of one line, which an underline makes a heading."""
    if index < 0 or section.lines[-1:] != [lines[index]]:
        return False
    is_text = bool(re.match(r"[^\s#>*+<~-]", lines[index]))
    follows_a_gap = index == 0 or not lines[index - 1].strip()
    is_sentence = lines[index].rstrip().endswith((".", "。"))
    return is_text and follows_a_gap and not is_sentence


def _opens(line: str) -> str:
    if fence := FENCE.match(line):
        return fence[1]
    if "<!--" not in line and "%%" not in line:
        return ""
    outside = CODE_SPAN.sub("", line)
    if outside.rfind("<!--") > outside.rfind("-->"):
        return "-->"
    return "%%" if outside.count("%%") % 2 else ""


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
