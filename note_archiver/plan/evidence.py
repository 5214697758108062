"""No claim without evidence: the check that every planner's work must pass."""

from collections import Counter
from collections.abc import Iterator, Mapping

from note_archiver.errors import ArchiverError, OutsideFolder
from note_archiver.notes.names import base, lineage, name_problem
from note_archiver.notes.note import Note
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.secrets import HIDDEN, mask
from note_archiver.plan.model import Entry, Plan

Shown = Mapping[str, list[str]]  # the pages of each note that a model received


class Refused(ArchiverError):
    def __init__(self, missing: list[str]) -> None:
        more = f"\n… and {len(missing) - 8} more" if len(missing) > 8 else ""
        super().__init__("The plan was refused:\n" + "\n".join(f"- {line}" for line in missing[:8]) + more)
        self.missing = missing


def check(
    plan: Plan, sandbox: Sandbox, notes: Mapping[str, Note], loose: list[str], shown: Shown | None = None
) -> None:
    """Raise `Refused` unless the plan is backed by `notes`, which were read, and by what a model was `shown`."""
    listed = Counter(entry.path for entry in plan.entries.values())
    missing = [f"{path} is not in the plan" for path in loose if path not in listed]
    missing += [f"{path} is in the plan {count} times" for path, count in listed.items() if count > 1]
    missing += [problem for folder in plan.by_folder() if (problem := folder_problem(folder, sandbox))]
    for entry in plan.entries.values():
        missing += _entry_problems(entry, notes.get(entry.path))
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


def _entry_problems(entry: Entry, note: Note | None) -> Iterator[str]:
    if entry.folder is None:
        return
    if note is None:
        yield f"{entry.path} was not read"
    elif not entry.quote:
        if entry.ticked:
            yield f"{entry.path} has no quote"
    elif entry.quote not in note.text:
        yield f"the quote for {entry.path} is not in that note"
    elif mask(entry.quote) != entry.quote:
        yield f"the quote for {entry.path} shows a secret"
    if entry.rename and (problem := name_problem(entry.rename)):
        yield f"the new name for {entry.path} {problem}"


def _model_problems(plan: Plan, shown: Shown | None) -> Iterator[str]:
    if shown is not None and not shown:
        yield "no note was read: call read_file first"
    shown = shown or {}
    for folder, entries in plan.by_folder().items():
        unread = [entry.path for entry in entries if entry.by == "model" and entry.path not in shown]
        yield from (f"{path} was moved without being read: call read_file on it" for path in unread)
        if folder in plan.folders and plan.folders[folder].by == "model":
            quote = plan.folders[folder].evidence
            if quote is None or not quote_holds(quote.words, shown.get(quote.path, [])):
                read = [entry.path for entry in entries if entry.path in shown]
                how = f"quote {read[0]}" if read else f"call read_file on {entries[0].path}, then quote it"
                yield f"folder {folder} has no verbatim quote from one of its notes: {how}"


def quote_holds(words: str, pages: list[str]) -> bool:
    """Verbatim, but for where the lines break."""
    words = " ".join(words.split())
    long_enough = len(words.encode("utf-8", "replace")) >= 8
    return long_enough and HIDDEN not in words and any(words in " ".join(page.split()) for page in pages)
