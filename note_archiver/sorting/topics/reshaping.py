"""Changes to the proposed folders that the user asks for: split one, or make fewer or more."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from note_archiver.notes.names import FolderSpellings, join, lineage, parent, top_level
from note_archiver.plan.model import Proposal
from note_archiver.plan.scheme import Scheme
from note_archiver.sorting import tuning
from note_archiver.sorting.filing.loose import LooseNotes
from note_archiver.sorting.naming.namer import Namer
from note_archiver.sorting.topics.graph import NeighbourGraph
from note_archiver.sorting.topics.tree import find_topics
from note_archiver.sorting.vectors.arrays import Matrix, even_sample


class Reshaper:
    """Each change gives a new scheme, or None if it cannot be made."""

    def __init__(self, loose: LooseNotes, scheme: Scheme, folders: list[str | None], on_disk: set[str]) -> None:
        """`folders` has the present folder of each loose note."""
        self._loose = loose
        self._scheme = scheme
        self._users = {step for folder in (*on_disk, *scheme.named) for step in lineage(folder)}
        self._all = {*filter(None, folders), *self._users}
        self._members = defaultdict(list)  # the undecided notes in or under each folder
        for place, folder in enumerate(folders):
            if loose.paths[place] not in scheme.answers:
                for step in lineage(folder or ""):
                    self._members[step].append(place)

    def split(self, folder: str) -> Scheme | None:
        """A folder of the user's gets subfolders. One that was proposed gives way to its parts."""
        places = np.array(self._members[folder], np.intp)
        if len(places) < tuning.MIN_PILE:
            return None
        collection = self._loose.collection
        rows = self._loose.rows[places]
        found = find_topics(collection, rows, NeighbourGraph(collection.features.take(rows)), among=rows)
        if len({top_level(proposal.folder) for proposal in found.values()}) < 2:
            return None
        above = folder if folder in self._users else parent(folder)
        spellings = FolderSpellings(self._all)
        proposals = {}
        for place, row in zip(places.tolist(), rows.tolist(), strict=True):
            part, confidence = found.get(row, Proposal(folder, 0.0))
            target = join(above, top_level(part)) if row in found else folder
            proposals[self._loose.paths[place]] = Proposal(spellings.of(target), confidence)
        return self._with(proposals)

    def more(self) -> Scheme | None:
        """Split the top-level folder whose notes lie furthest apart in all."""
        spreads = {folder: self._spread(folder) for folder in self._top_level()}
        for folder in sorted(spreads, key=lambda folder: -spreads[folder]):
            if scheme := self.split(folder):
                return scheme
        return None

    def fewer(self) -> Scheme | None:
        """Merge the two top-level folders that are most alike, unless both are the user's."""
        folders = self._top_level()
        closeness = self._closeness(folders)
        pairs = [(a, b) for a in range(len(folders)) for b in range(a) if not {folders[a], folders[b]} <= self._users]
        if not pairs:
            return None
        merged = [folders[index] for index in max(pairs, key=lambda pair: closeness[pair])]
        places = sorted(self._members[merged[0]] + self._members[merged[1]])
        name = self._name_for(merged, places)
        proposals = {}
        for path in (self._loose.paths[place] for place in places):
            known = self._scheme.proposals.get(path)
            if known:
                proposals[path] = known._replace(folder=name)
        return self._with(proposals)

    def _top_level(self) -> list[str]:
        return sorted(folder for folder, places in self._members.items() if not parent(folder) and len(places) > 1)

    def _sample(self, folder: str) -> Matrix:
        return even_sample(np.array(self._members[folder]), tuning.PROBE_NOTES)

    def _spread(self, folder: str) -> float:
        cohesion = self._loose.vectors.take(self._sample(folder)).cohesion().mean()
        return float(len(self._members[folder]) * (1 - cohesion))

    def _closeness(self, folders: list[str]) -> Matrix:
        """The share of each folder's neighbours that lie in each other one, whichever way round is larger."""
        membership = np.zeros((len(self._loose.rows), len(folders)), np.float32)
        for column, folder in enumerate(folders):
            membership[self._members[folder], column] = 1
        shares = membership.T @ (self._loose.walk @ membership) / membership.sum(axis=0)[:, None]
        return np.asarray(np.maximum(shares, shares.T))

    def _name_for(self, merged: list[str], places: list[int]) -> str:
        """The user's name if one of the two has it, or else the best for both that no third folder has."""
        own = [folder for folder in merged if folder in self._users]
        if own:
            return own[0]
        everything = np.sort(self._loose.rows[: len(self._loose)])
        names = Namer(self._loose.collection, everything).names(self._loose.rows[places])
        spellings = FolderSpellings(self._all)
        free = (text for name in names if (text := spellings.of(name.text)) in merged or text not in self._all)
        return next(free, max(merged, key=lambda folder: len(self._members[folder])))

    def _with(self, proposals: dict[str, Proposal]) -> Scheme:
        return replace(self._scheme, proposals={**self._scheme.proposals, **proposals})
