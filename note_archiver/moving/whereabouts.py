"""Where the files of a run are now. A name proves nothing: the user may have given it to another file."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache
from pathlib import Path

from note_archiver.file_id import file_id
from note_archiver.moving.changes import Move
from note_archiver.moving.disk import waypoint
from note_archiver.moving.fingerprint import Fingerprint, words_of
from note_archiver.moving.nesting import following
from note_archiver.moving.runs import Record
from note_archiver.moving.source import EncodedText
from note_archiver.moving.system import RESERVED
from note_archiver.moving.vault import Vault
from note_archiver.notes.layout import Relocation
from note_archiver.notes.names import folded, parent, says_nothing, suffix
from note_archiver.notes.resemblance import phrases_in, words_in
from note_archiver.reasons import Reason
from note_archiver.reasons.moving import NotUndone

ALIKE = 0.15  # the share of its phrases that an edited note must keep. Unrelated notes share next to none
NEARLY_ALL = 0.9  # with this share, no better match is looked for


class Evidence(IntEnum):
    NONE = 0
    ALIKE = 1
    SAME_CONTENT = 2
    SAME_FILE = 3


@dataclass
class Whereabouts:
    found: dict[Move, str] = field(default_factory=dict)  # where the file of each move is
    away: list[Move] = field(default_factory=list)  # those that have yet to go back
    missing: list[Move] = field(default_factory=list)
    leftovers: list[str] = field(default_factory=list)  # of a move that a kill cut in two
    remarks: list[Reason] = field(default_factory=list)
    # Where each whole folder is, by its target and by its home. What moved into or out of it is looked for there.
    by_target: dict[str, str] = field(default_factory=dict)
    by_home: dict[str, str] = field(default_factory=dict)


class Finder:
    def __init__(self, record: Record, vault: Vault) -> None:
        self._record = record
        self._vault = vault
        self._listed = vault.listing.files.keys() | vault.listing.folders | vault.listing.unopened.keys()
        self._targets = {move.target for move in record.applied.moves}
        self._edits = {edit.path: edit for edit in record.applied.edits}
        self._phrases = lru_cache(2000)(lambda path, length: phrases_in(words_of(path, vault), length))
        self._by_inode = {version.inode: path for path, version in vault.listing.files.items() if version.inode}
        self._newer = [
            path for path, version in vault.listing.files.items() if version.modified_ns > (record.run.time - 1) * 1e9
        ]

    def locate(self) -> Whereabouts:
        result = Whereabouts()
        for move in self._record.applied.moves:
            home = self._record.sent_back_to.get(move.target, move.source)
            if self._record.is_settled(move):
                if home in self._listed:
                    result.found[move] = home
            else:
                target = following(move.target, Relocation(result.by_target))
                self._locate(move, target, following(home, Relocation(result.by_home)), result)
            if move.is_folder and move in result.found:
                result.by_target[move.target] = result.found[move]
                result.by_home[home] = result.found[move]
                result.by_home[move.source] = result.found[move]
        return result

    def _locate(self, move: Move, target: str, home: str, result: Whereabouts) -> None:
        is_cut_short = self._record.run.is_cut_short
        places = [target, home]
        if is_cut_short and folded(target) == folded(home):
            places.append(waypoint(home))
        places = [place for place in places if place in self._listed]
        if is_cut_short and places == [target, home] and (leftover := self._leftover(target, home)):
            result.leftovers.append(leftover)
            places.remove(leftover)
        if is_cut_short and places == [home]:
            result.found[move] = home
            return
        evidence = {place: self._evidence(move, place) for place in places}
        if not is_cut_short and evidence.get(home, Evidence.NONE) < Evidence.SAME_CONTENT:
            evidence.pop(home, None)
        place = max(evidence, key=evidence.__getitem__, default=None)
        if place is None or not evidence[place]:
            cause = NotUndone.REPLACED if target in places else NotUndone.MISSING
            result.remarks.append(cause(path=target))
            result.missing.append(move)
            return
        if not is_cut_short and evidence.get(target) and evidence[place] is not Evidence.SAME_FILE:
            place = target  # what is at home is an editor's stale copy
        result.found[move] = place
        if place != home:
            result.away.append(move)
        elif evidence.get(target):
            result.remarks.append(NotUndone.TWO_VERSIONS(path=target, home=home))

    def _leftover(self, target: str, home: str) -> str | None:
        """Without an exclusive rename, a kill can leave a second name of the file, or the file that reserves one."""
        if target not in self._vault.listing.files or home not in self._vault.listing.files:
            return None
        there, here = (Path(self._vault.sandbox.locate(path)) for path in (target, home))
        for path, file in ((target, there), (home, here)):
            if file.stat().st_size == len(RESERVED) and file.read_bytes() == RESERVED:
                return path
        info = there.stat()
        is_one_file = info.st_ino and info.st_nlink > 1 and os.path.samestat(info, here.stat())
        return target if is_one_file and there.read_bytes() == here.read_bytes() else None

    def _evidence(self, move: Move, path: str) -> Evidence:
        if self._is_same_file(move, path):
            return Evidence.SAME_FILE
        if any(self._is_same_file(move, other) for other in self._with_its_inode(move)):
            return Evidence.NONE  # it lives on under another name
        if self._has_same_content(move, path):
            return Evidence.SAME_CONTENT
        if self._is_alike(move, path) and not any(self._has_same_content(move, other) for other in self._renamed(move)):
            return Evidence.ALIKE
        return Evidence.NONE

    def _is_alike(self, move: Move, path: str) -> bool:
        if move.is_folder and path not in self._vault.listing.folders:
            return False
        if move.is_folder and any(parent(target) == path for target in self._targets & self._listed):
            return True  # it holds what the run put there, such as its own note under a new name
        fingerprints = list(self._fingerprints(move, path))

        def share(path: str) -> float:
            shares = (known.share_in(self._phrases(path, known.phrase_words)) for known in fingerprints)
            return max(shares, default=0)

        if not fingerprints:
            return not says_nothing(path) or move.is_attachment  # all that the first release's journal allows
        own = share(path)
        if own >= NEARLY_ALL:
            return True
        return own >= ALIKE and not any(share(other) > own for other in self._rivals(move, path))

    def _fingerprints(self, move: Move, path: str) -> Iterator[Fingerprint]:
        """Of the file as it was, and as the run relinked it."""
        if move in self._record.fingerprints:
            yield self._record.fingerprints[move]
        if move.target in self._edits and path in self._vault.pages:
            relinked = EncodedText(self._edits[move.target].after, self._vault.pages[path].codec)
            yield Fingerprint.of(words_in(relinked.text), None)

    def _is_same_file(self, move: Move, path: str) -> bool:
        present = file_id(self._vault.sandbox.locate(path))
        if present is None:
            return False
        if move in self._record.fingerprints:
            return present in self._record.ids_of(move)
        return present.inode == move.version.inode and present.created_ns <= self._record.run.time * 1e9

    def _has_same_content(self, move: Move, path: str) -> bool:
        if page := self._vault.pages.get(path):
            return page.digest == move.digest
        if path in self._vault.listing.folders:
            return not words_of(path, self._vault) and (move.is_attachment or move.is_folder)
        return self._vault.listing.files.get(path) == move.version

    def _with_its_inode(self, move: Move) -> Iterator[str]:
        """An editor's backup, such as `note.md.bak`, does not count."""
        for inode in {move.version.inode, *(id.inode for id in self._record.ids_of(move))}:
            path = self._by_inode.get(inode)
            if path and suffix(path) == suffix(move.target):
                yield path

    def _rivals(self, move: Move, path: str) -> list[str]:
        """Files written since the run, which might be the note under a new name."""
        others = [other for other in self._newer if other != path and other not in self._targets]
        return [other for other in others if suffix(other) == suffix(path) and other != move.source]

    def _renamed(self, move: Move) -> list[str]:
        """Where files have no ids, those that might be the note under a new name."""
        if self._record.ids_of(move):
            return []
        return [path for path in self._vault.pages if path not in self._targets and path != move.source]
