"""Projects: their folders, their own notes, and the loose notes that name them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from urllib.parse import unquote

from note_archiver.archiving.catalogue import Catalogue, Record
from note_archiver.notes.names import TEXT_SUFFIXES, bare_name, base, folded, lineage, parent, stem, suffix
from note_archiver.notes.properties import WIKILINK, named_by
from note_archiver.notes.survey import Survey
from note_archiver.notes.systems import holds_projects
from note_archiver.plan.model import Entry, Evidence
from note_archiver.reasons.archiving import Directed

PROJECT_KEYS = ("project", "projects", "projekt", "项目", "所属项目", "專案")
KIND_KEYS = ("type", "kind", "类型", "類型")
OWN_NOTE_NAME = re.compile(r"readme|index|project|索引|项目概览|项目说明")
OVERVIEW_NAME = re.compile(r"overview|about|home|moc|概览|概述")  # outside a project, such a note speaks for itself
ORDERING = re.compile(r"^[\W_]*\d[\d._-]*[ _-]+|^[\W_]+")
YEAR_NAME = re.compile(r"(?:19|20)\d\d")
LINK_CONFIDENCE = 0.9


class Projects:
    def __init__(self, catalogue: Catalogue, survey: Survey) -> None:
        self._catalogue = catalogue
        self._survey = survey

    @cached_property
    def folders(self) -> set[str]:
        """Those directly in a folder such as `1 Projects`, or in one of its years."""
        return set(filter(is_project_folder, self._survey.folders))

    def own_notes(self, folders: Iterable[str]) -> dict[str, Record]:
        """By folder, the note that speaks for all of it."""
        candidates = {folder: self._candidates(folder) for folder in folders if self._can_move_whole(folder)}
        records = self._catalogue.records([path for paths in candidates.values() for path in paths])
        found = {}
        for folder, paths in candidates.items():
            readable = [records[path] for path in paths if path in records]
            named = [record for record in readable if _is_named_for(record.path, folder)]
            typed = [record for record in readable if _says_project(record)]
            if len(typed) == 1 and typed[0] not in named:
                named.append(typed[0])
            if named:  # a README with no properties does not hide the note that has them
                found[folder] = max(named, key=lambda record: bool(record.facts.properties))
        return found

    def entry_for(self, record: Record) -> Entry | None:
        """A property that names one project is sure. A link in the text may be in passing, so it is not."""
        named = self._named_in_properties(record)
        if len(named) == 1:
            folder, evidence = named.popitem()
            entry = Entry(record.path, folder, ticked=True, sure=True, confidence=1, by="rule")
            return replace(entry, reason=Directed.PROJECT_PROPERTY(), evidence=(evidence,))
        names = (base(unquote(link)).removesuffix(".md") for link in record.facts.links)
        linked = set(filter(None, map(self._project_named, names)))
        if len(linked) != 1 or named or record.values(PROJECT_KEYS):
            return None
        entry = Entry(record.path, linked.pop(), ticked=True, confidence=LINK_CONFIDENCE, by="rule")
        return replace(entry, reason=Directed.PROJECT_LINK())

    def _named_in_properties(self, record: Record) -> dict[str, Evidence]:
        """By `project`, or if there is none by a link in any other property."""
        found = {}
        stated = record.values(PROJECT_KEYS)
        for key, value in stated or record.values(list(record.facts.properties)):
            if not stated and not WIKILINK.match(value):
                continue
            folder = self._folder_named(value) if stated else self._project_named(named_by(value))
            if folder:
                found[folder] = Evidence.of_property(record.path, key, value)
        return found

    def _folder_named(self, value: str) -> str | None:
        """A project's folder, else any one folder of that name, else the folder of the one note of that name."""
        name = named_by(value)
        if folder := self._project_named(name) or _only(self._folders_by_name.get(_key(name), [])):
            return folder
        return _only(self._homes_by_name.get(folded(name), [])) if WIKILINK.match(value) else None

    @cached_property
    def _homes_by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._survey.filed:
            found[folded(stem(path))].append(parent(path))
        return found

    def _project_named(self, name: str) -> str | None:
        return _only([folder for folder in self._folders_by_name.get(_key(name), []) if folder in self.folders])

    @cached_property
    def _folders_by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for folder in self._survey.folders:
            if key := _key(base(folder)):
                found[key].append(folder)
        return found

    def _can_move_whole(self, folder: str) -> bool:
        holds_inbox = any(folder in lineage(inbox) for inbox in self._survey.inboxes)
        return not holds_inbox and not holds_projects(folder)

    def _candidates(self, folder: str) -> list[str]:
        inside = self._texts_in.get(folder, [])
        if not is_project_folder(folder):
            inside = [path for path in inside if _is_named_for(path, folder)]
        inside = sorted(inside, key=lambda path: _key(stem(path)) != _key(base(folder)))
        beside = f"{folder}.md"
        return [*inside, beside] if beside in self._catalogue.listing.files else inside

    @cached_property
    def _texts_in(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._catalogue.listing.files:
            if suffix(path) in TEXT_SUFFIXES:
                found[parent(path)].append(path)
        return found


def is_project_folder(folder: str) -> bool:
    home = parent(folder)
    if YEAR_NAME.fullmatch(base(home)):
        home = parent(home)
    return holds_projects(home) and not holds_projects(folder) and not YEAR_NAME.fullmatch(base(folder))


def _is_named_for(path: str, folder: str) -> bool:
    name = stem(path)
    if is_project_folder(folder) and OVERVIEW_NAME.fullmatch(bare_name(name)):
        return True
    return _key(name) == _key(base(folder)) or bool(OWN_NOTE_NAME.fullmatch(bare_name(name)))


def _says_project(record: Record) -> bool:
    return any(folded(named_by(value)) in ("project", "项目", "專案") for _, value in record.values(KIND_KEYS))


def _key(name: str) -> str:
    """The same for `03 Kitchen remodel` and `kitchen-remodel`."""
    words = ORDERING.sub("", folded(name)) or folded(name)
    return re.sub(r"[\s_-]+", " ", words).strip()


def _only(folders: list[str]) -> str | None:
    return folders[0] if len(folders) == 1 else None
