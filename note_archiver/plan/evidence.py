"""No claim without evidence: the check that every planner's work must pass."""

from collections import Counter
from collections.abc import Iterator, Mapping

from note_archiver.errors import ArchiverError, OutsideFolder
from note_archiver.notes.names import base, lineage, name_problem, parent
from note_archiver.notes.note import Note
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.secrets import HIDDEN
from note_archiver.plan.model import Entry, Evidence, Known, Plan, Quote

Shown = Mapping[str, list[str]]  # the pages of each note that a model received
MAX_LISTED = 8
MIN_QUOTE_BYTES = 8


class Refused(ArchiverError):
    def __init__(self, missing: list[str]) -> None:
        lines = ["The plan was refused:", *(f"- {line}" for line in missing[:MAX_LISTED])]
        if len(missing) > MAX_LISTED:
            lines.append(f"… and {len(missing) - MAX_LISTED} more")
        super().__init__("\n".join(lines))
        self.missing = missing


def check(
    plan: Plan, sandbox: Sandbox, notes: Mapping[str, Note], loose: list[str], shown: Shown | None = None
) -> None:
    """Raise `Refused` unless the plan is backed by `notes`, which were read, and by what a model was `shown`."""
    listed = Counter(entry.path for entry in plan.entries.values())
    expected = [] if plan.scope.archive else loose
    missing = [f"{path} is not in the plan" for path in expected if path not in listed]
    missing += [f"{path} is in the plan {count} times" for path, count in listed.items() if count > 1]
    missing += [problem for folder in plan.by_folder() if (problem := folder_problem(folder, sandbox))]
    for entry in plan.entries.values():
        missing += _entry_problems(entry, notes, plan.known)
    missing += _model_problems(plan, shown)
    if missing:
        raise Refused(missing)


def folder_problem(folder: str, sandbox: Sandbox) -> str | None:
    """Why notes cannot go to this folder. Names that are already on disk are the user's own affair."""
    try:
        if sandbox.relative(folder) != folder:
            return f"folder {folder} is not a plain path inside the notes folder"
    except OutsideFolder as error:
        return f"folder {error}".rstrip(".")
    for step in lineage(folder):
        if not sandbox.exists(step) and (problem := name_problem(base(step))):
            return f"folder name {base(step)} {problem}"
        if sandbox.exists(step) and not (sandbox.root / step).is_dir():
            return f"folder {step} is a file"
    return None


def _entry_problems(entry: Entry, notes: Mapping[str, Note], known: Mapping[str, Known]) -> Iterator[str]:
    if entry.folder is None or entry.by == "user":  # the user needs no evidence
        return
    for evidence in entry.evidence:
        if problem := _evidence_problem(evidence, entry.path, known.get(evidence.path)):
            yield f"the evidence for {entry.path} {problem}"
    if entry.quote or not entry.evidence or entry.by == "model":
        yield from _quote_problems(entry, notes.get(entry.path))
    if entry.rename and (problem := name_problem(entry.rename)):
        yield f"the new name for {entry.path} {problem}"


def _quote_problems(entry: Entry, note: Note | None) -> Iterator[str]:
    if note is None:
        yield f"{entry.path} was not read"
    elif not entry.quote:
        if entry.ticked:
            yield f"{entry.path} has no quote"
    elif HIDDEN in entry.quote or entry.quote not in note.masked:
        fault = "shows a secret" if entry.quote in note.text else "is not in that note"
        yield f"the quote for {entry.path} {fault}"


def _evidence_problem(evidence: Evidence, path: str, known: Known | None) -> str | None:
    """Facts hold no withheld text, so what stands in them shows no secret."""
    if not _speaks_for(evidence.path, path):
        return "is from another note"
    if evidence.source == "rule":
        return None
    if known is None:
        return "is from a note that was not read"
    if evidence.day:
        holds = known.changed is not None and evidence == Evidence.of_date(evidence.path, known.changed)
        return None if holds else "is not that note's date"
    found = known.facts.tags if evidence.source == "tag" else known.facts.properties.get(evidence.key, [])
    return None if evidence.words in found else "is not in that note"


def _speaks_for(note: str, path: str) -> bool:
    """For a folder, a note in it does, or the one beside it with its name."""
    if not path.endswith("/"):
        return note == path
    return path[:-1] in lineage(parent(note)) or note == f"{path[:-1]}.md"


def _model_problems(plan: Plan, shown: Shown | None) -> Iterator[str]:
    if shown is not None and not shown:
        yield "no note was read: call read_file first"
    shown = shown or {}
    for folder, entries in plan.by_folder().items():
        unread = [entry.path for entry in entries if entry.by == "model" and entry.path not in shown]
        yield from (f"{path} was moved without being read: call read_file on it" for path in unread)
        about = plan.folders.get(folder)
        if about and about.by == "model" and not _was_shown(about.evidence, shown):
            read = [entry.path for entry in entries if entry.path in shown]
            remedy = f"quote {read[0]}" if read else f"call read_file on {entries[0].path}, then quote it"
            yield f"folder {folder} has no verbatim quote from one of its notes: {remedy}"


def _was_shown(quote: Quote | None, shown: Shown) -> bool:
    return quote is not None and quote_holds(quote.words, shown.get(quote.path, []))


def quote_holds(words: str, pages: list[str]) -> bool:
    """Verbatim, but for where the lines break."""
    words = " ".join(words.split())
    long_enough = len(words.encode("utf-8", "replace")) >= MIN_QUOTE_BYTES
    return long_enough and HIDDEN not in words and any(words in " ".join(page.split()) for page in pages)
