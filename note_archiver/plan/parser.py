"""Reading a plan file, however it was typed, saved or formatted."""

import re
from collections import defaultdict
from dataclasses import replace

from note_archiver.errors import ArchiverError
from note_archiver.notes.names import PLAN_STAMP
from note_archiver.plan.document import FORMAT, Document, Item, Section
from note_archiver.plan.markup import CODE_SPAN, folder_in, span_text
from note_archiver.plan.sections import add_lines, remove_notes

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
LISTED_FILE = re.compile(rf"[-*+] +{CODE_SPAN.pattern}")  # with no box: a question, or a file that stays
OPTION = re.compile(r"\s+[-*+] +\\?\[.?\\?\] +`.*/ ?`+\s*$")  # a folder under a question


def parse(text: str) -> Document:
    stamp = PLAN_STAMP.search(text)
    if stamp and int(stamp[1][:9]) > FORMAT:
        raise ArchiverError("This plan was written by a newer note-archiver. Upgrade to use it.")
    document = Document([Section(None)])
    lines = text.split("\n")
    closer = ""  # what ends the code block or comment that we are in
    opened = 0  # the line where that began
    question = ""  # the note that the last plain list item named
    answers = defaultdict(list)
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
            if task[1] and item and question and OPTION.match(line):
                answers[question].append(item)
            elif task[1]:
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
            if line:
                listed = LISTED_FILE.match(line)
                question = span_text(listed) if listed else ""
            closer = _opens(line)
            opened = number
        document.sections[-1].lines.append(raw)
    if closer:
        document.unusable.append((opened, f"opens a block that no {closer} closes, so all after it is commentary"))
    _take_answers(document, answers)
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


def _take_answers(document: Document, ticked: dict[str, list[Item]]) -> None:
    """A folder that is ticked under a question counts as if the note's line had been moved there."""
    for path, options in ticked.items():
        if len(options) > 1:
            document.unusable.append((options[1].line, "ticks a second folder for one question, so neither counts"))
            continue
        old = next((item for _, item in document.items() if item.path == path), Item(path, ticked=False))
        remove_notes(document.sections, {path})
        answer = Item(path, True, old.rename, line=options[0].line)
        add_lines(document.sections, options[0].path.strip("/"), [answer])
        for place, section in enumerate(document.sections):
            if section.folder is None:  # or the answer would count again, whatever the user went on to do
                document.sections[place] = replace(section, lines=_without_question(section.lines, path))


def _without_question(lines: list[str | Item], path: str) -> list[str | Item]:
    kept: list[str | Item] = []
    is_its_option = False
    for place, line in enumerate(map(str, lines)):
        listed = LISTED_FILE.match(line)
        if listed:
            has_options = any(OPTION.match(str(following)) for following in lines[place + 1 : place + 2])
            is_its_option = has_options and span_text(listed) == path
        if not (is_its_option and (listed or OPTION.match(line))):
            kept.append(lines[place])
    return kept
