"""Tools that edit the draft. An edit without evidence is not made, so the draft is always fit to write."""

import re
from dataclasses import replace

from note_archiver.agent.context import UNPLACED, ToolContext, typical
from note_archiver.agent.looking import matching
from note_archiver.agent.registry import ToolError
from note_archiver.notes.names import FolderSpellings, lineage, parent
from note_archiver.notes.secrets import mask
from note_archiver.plan.evidence import Refused, check, folder_problem, quote_holds
from note_archiver.plan.model import Entry, Folder, Quote
from note_archiver.reasons.agent import ByModel

MAX_QUOTE = 200


class Editing:
    def __init__(self, desk: ToolContext) -> None:
        self._desk = desk
        self.log: list[str] = []
        self.accepted = False

    def rename_folder(self, folder: str, name: str, quote: str) -> str:
        """Give a folder a better name, with / to nest it. Quote one of its notes."""
        folder, name = self._desk.folder(folder), self._destination(name)
        entries = self._movable(self._desk.under(folder))
        evidence = self._evidence(quote, entries)
        about = self._desk.plan.folders
        for entry in entries:
            old = entry.folder or UNPLACED
            new = name + old[len(folder) :]
            about.setdefault(new, about.get(old, Folder()))
            about[new] = replace(about[new], by="model", evidence=evidence)
            self._put(entry, new, ticked=entry.ticked or old == UNPLACED)
        for other in self._desk.entries():
            if other.runner_up and folder in lineage(other.runner_up):
                self._desk.plan.entries[other.path] = replace(other, runner_up=name + other.runner_up[len(folder) :])
        return self._done(f"{folder} is now {name}", name)

    def merge_folders(self, folder: str, into: str, quote: str) -> str:
        """Put all of a folder's notes into another. Quote a note of the first."""
        return self.rename_folder(folder, self._desk.folder(into), quote)

    def split_folder(self, folder: str, name: str, words: str, quote: str) -> str:
        """Send the notes of a folder (* for all) that hold any of these comma-separated words to folder `name`.
        Quote one of them."""
        desk, name = self._desk, self._destination(name)
        entries = self._movable(desk.entries() if folder.strip() == "*" else desk.under(desk.folder(folder)))
        phrases = [[phrase] for typed in re.split("[,，、]", words.lower()) if (phrase := typed.strip())]
        chosen = [desk.plan.entries[path] for path in matching(desk, [entry.path for entry in entries], phrases)]
        if not chosen:
            raise ToolError("No note there holds those words. Try them in search_notes.")
        self._mark(name, self._evidence(quote, chosen))
        for entry in chosen:
            self._put(entry, name, ticked=True, confidence=0.7, reason=ByModel.HOLDS_WORD())
        return self._done(f"{len(chosen)} of {folder} went to {name}", name)

    def move_note(self, path: str, folder: str, quote: str) -> str:
        """Send a note that you read to a folder, old or new, and quote it. Folder "" leaves it where it is."""
        desk = self._desk
        path = desk.note(path)
        if path not in desk.plan.entries:
            raise ToolError(f"{mask(path)} is already filed, and is not part of this plan.")
        (entry,) = self._movable([desk.plan.entries[path]])
        evidence = self._evidence(quote, [entry])
        if folder.strip() in ("", ".", UNPLACED, parent(path)):
            desk.plan.entries[path] = Entry(
                path, title=entry.title, quote=entry.quote, reason=ByModel.NO_FOLDER(), by="model"
            )
            return self._done(f"{mask(path)} stays")
        folder = self._destination(folder)
        self._mark(folder, evidence)
        quoted = evidence.words if evidence.words in desk.notes[path].text else entry.quote
        self._put(entry, folder, ticked=bool(quoted), confidence=0.9, by="model", reason=None, quote=quoted)
        return self._done(f"{mask(path)} -> {folder}")

    def write_summary(self, summary: str = "") -> str:
        """Finish, with a sentence on what you changed. Refused until the required notes are read."""
        desk = self._desk
        if unread := desk.to_read(desk.shown):
            raise Refused([f"call read_file on {', '.join(map(mask, unread[:12]))}{', …' * (len(unread) > 12)}"])
        check(desk.plan, desk.sandbox, desk.notes | desk.private, desk.survey.loose, desk.shown)
        desk.plan.model_summary = mask(" ".join(summary.split())[:400])
        self.accepted = True
        return "Accepted."

    def _evidence(self, quote: str, entries: list[Entry]) -> Quote:
        words = " ".join(quote.split()).strip("\"'“”「」…")[:MAX_QUOTE]
        read = [entry.path for entry in entries if entry.path in self._desk.shown]
        if path := next((path for path in read if quote_holds(words, self._desk.shown[path])), None):
            return Quote(path, mask(words))
        if read:
            raise ToolError(f"Not done: the quote must be a few words copied exactly from {mask(read[-1])}.")
        raise ToolError(f"Not done: first call read_file on {mask(typical(entries)[0].path)}, then quote it.")

    def _movable(self, entries: list[Entry]) -> list[Entry]:
        """What the user has decided, by a rule or by moving a note back, is not the model's to change."""
        movable = [entry for entry in entries if entry.by != "rule"]
        if not movable:
            raise ToolError("Not done: no note there is yours to move. The user's own rules and corrections stand.")
        return movable

    def _destination(self, typed: str) -> str:
        desk = self._desk
        folder = FolderSpellings(desk.folders()).of(desk.sandbox.typed_folder(typed))
        if not folder or folder == UNPLACED or not desk.survey.may_receive(folder):
            raise ToolError(f"Notes cannot go to {typed!r}. Choose another name.")
        if problem := folder_problem(folder, desk.sandbox):
            raise ToolError(f"The {problem}. Choose another name.")
        return folder

    def _mark(self, folder: str, evidence: Quote) -> None:
        about = self._desk.plan.folders
        about[folder] = replace(about.get(folder, Folder()), by="model", evidence=evidence)

    def _put(self, entry: Entry, folder: str, **changes: object) -> None:
        moved = replace(entry, folder=folder, sure=entry.sure and folder == entry.folder, **changes)  # type: ignore[arg-type]
        self._desk.plan.entries[entry.path] = moved if moved.quote else replace(moved, ticked=False)

    def _done(self, what: str, folder: str = "") -> str:
        self.log.append(what)
        return f"Done: {what}" + (f", which holds {len(self._desk.under(folder))}." if folder else ".")
