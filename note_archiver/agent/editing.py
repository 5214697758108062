"""Tools that edit the draft. An edit without evidence is not made, so the draft is always fit to write."""

import re
from dataclasses import replace

from note_archiver.agent.context import UNPLACED, ToolContext, most_typical_first
from note_archiver.agent.looking import matching
from note_archiver.agent.registry import ToolError
from note_archiver.notes.names import FolderSpellings, lineage, parent
from note_archiver.notes.secrets import mask
from note_archiver.plan.evidence import Refused, check, folder_problem, quote_holds
from note_archiver.plan.model import Entry, Folder, Quote
from note_archiver.reasons.agent import ByModel

MAX_QUOTE = 200
MAX_SUMMARY = 400
MAX_LISTED = 12
SPLIT_CONFIDENCE = 0.7
MOVE_CONFIDENCE = 0.9


class Editing:
    def __init__(self, context: ToolContext) -> None:
        self._context = context
        self._plan = context.plan
        self.log: list[str] = []
        self.accepted = False

    def rename_folder(self, folder: str, name: str, quote: str) -> str:
        """Give a folder a better name, with / to nest it. Quote one of its notes."""
        folder = self._context.folder(folder)
        name = self._destination(name)
        entries = _movable(self._context.under(folder))
        evidence = self._evidence(quote, entries)
        for entry in entries:
            old = entry.folder or UNPLACED
            new = name + old.removeprefix(folder)
            self._plan.folders.setdefault(new, self._plan.folders.get(old, Folder()))
            self._credit_model(new, evidence)
            self._put(replace(entry, ticked=entry.ticked or old == UNPLACED), new)
        for entry in self._context.entries():
            if entry.runner_up and folder in lineage(entry.runner_up):
                runner_up = name + entry.runner_up.removeprefix(folder)
                self._plan.entries[entry.path] = replace(entry, runner_up=runner_up)
        return self._done(f"{folder} is now {name}", name)

    def merge_folders(self, folder: str, into: str, quote: str) -> str:
        """Put all of a folder's notes into another. Quote a note of the first."""
        return self.rename_folder(folder, self._context.folder(into), quote)

    def split_folder(self, folder: str, name: str, words: str, quote: str) -> str:
        """Send the notes of a folder (* for all) that hold any of these comma-separated words to folder `name`.
        Quote one of them."""
        context = self._context
        name = self._destination(name)
        entries = context.entries() if folder.strip() == "*" else context.under(context.folder(folder))
        paths = [entry.path for entry in _movable(entries)]
        phrases = [phrase.strip() for phrase in re.split("[,，、]", words.lower())]
        found = matching(context, paths, [[phrase] for phrase in phrases if phrase])
        if not found:
            raise ToolError("No note there holds those words. Try them in search_notes.")
        chosen = [self._plan.entries[path] for path in found]
        self._credit_model(name, self._evidence(quote, chosen))
        for entry in chosen:
            self._put(replace(entry, ticked=True, confidence=SPLIT_CONFIDENCE, reason=ByModel.HOLDS_WORD()), name)
        return self._done(f"{len(chosen)} of {folder} went to {name}", name)

    def move_note(self, path: str, folder: str, quote: str) -> str:
        """Send a note that you read to a folder, old or new, and quote it. Folder "" leaves it where it is."""
        path = self._context.note(path)
        if path not in self._plan.entries:
            raise ToolError(f"{path} is already filed, and is not part of this plan.")
        (entry,) = _movable([self._plan.entries[path]])
        evidence = self._evidence(quote, [entry])
        if folder.strip() in ("", ".", UNPLACED, parent(path)):
            staying = Entry(path, title=entry.title, quote=entry.quote, reason=ByModel.NO_FOLDER(), by="model")
            self._plan.entries[path] = staying
            return self._done(f"{path} stays")
        folder = self._destination(folder)
        self._credit_model(folder, evidence)
        if evidence.words in self._context.notes[path].masked:
            entry = replace(entry, quote=evidence.words)
        self._put(replace(entry, ticked=True, confidence=MOVE_CONFIDENCE, by="model", reason=None), folder)
        return self._done(f"{path} -> {folder}")

    def write_summary(self, summary: str = "") -> str:
        """Finish, with a sentence on what you changed. Refused until the required notes are read."""
        context = self._context
        unread = context.to_read(context.shown)
        if unread:
            more = ", …" if len(unread) > MAX_LISTED else ""
            raise Refused([f"call read_file on {', '.join(unread[:MAX_LISTED])}{more}"])
        # A refusal names notes, so only what the model may see is checked here. All is checked before it is written.
        visible = replace(self._plan, entries={entry.path: entry for entry in context.entries()})
        check(visible, context.sandbox, context.notes, [], context.shown)
        self._plan.model_summary = mask(" ".join(summary.split())[:MAX_SUMMARY])
        self.accepted = True
        return "Accepted."

    def _evidence(self, quote: str, entries: list[Entry]) -> Quote:
        shown = self._context.shown
        words = " ".join(quote.split()).strip("\"'“”「」…")[:MAX_QUOTE]
        read = [entry.path for entry in entries if entry.path in shown]
        for path in read:
            if quote_holds(words, shown[path]):
                return Quote(path, words)
        if read:
            raise ToolError(f"Not done: the quote must be a few words copied exactly from {read[-1]}.")
        raise ToolError(f"Not done: first call read_file on {most_typical_first(entries)[0].path}, then quote it.")

    def _destination(self, typed: str) -> str:
        context = self._context
        folder = FolderSpellings(context.folders()).of(context.sandbox.typed_folder(typed))
        is_open = context.survey.may_receive(folder) and context.visibility.shows_folder(folder)
        if not folder or folder == UNPLACED or not is_open:
            raise ToolError(f"Notes cannot go to {typed!r}. Choose another name.")
        if context.plan.is_closed and folder not in {*context.plan.named, *context.survey.folders}:
            raise ToolError("The user has named the folders. Use only those in view_draft.")
        if problem := folder_problem(folder, context.sandbox):
            raise ToolError(f"The {problem}. Choose another name.")
        return folder

    def _credit_model(self, folder: str, evidence: Quote) -> None:
        about = self._plan.folders.get(folder, Folder())
        self._plan.folders[folder] = replace(about, by="model", evidence=evidence)

    def _put(self, entry: Entry, folder: str) -> None:
        sure = entry.sure and folder == entry.folder
        ticked = entry.ticked and bool(entry.quote)
        self._plan.entries[entry.path] = replace(entry, folder=folder, sure=sure, ticked=ticked)

    def _done(self, what: str, folder: str = "") -> str:
        self.log.append(what)
        if folder:
            return f"Done: {what}, which holds {len(self._context.under(folder))}."
        return f"Done: {what}."


def _movable(entries: list[Entry]) -> list[Entry]:
    """What the user has decided, by a rule or by moving a note back, is not the model's to change."""
    movable = [entry for entry in entries if entry.by not in ("rule", "user")]
    if not movable:
        raise ToolError("Not done: no note there is yours to move. The user's own rules and corrections stand.")
    return movable
