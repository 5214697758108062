"""The user's archive folder, or a new one, and a note's place in it."""

import re
from functools import cached_property

from note_archiver.notes.archives import ARCHIVE_NAME, in_named_archive
from note_archiver.notes.names import FolderSpellings, bare_name, base, folded, join, lineage, name_words, parent
from note_archiver.notes.scan import Listing
from note_archiver.notes.survey import Survey
from note_archiver.notes.systems import numbered, para_folder

PLAINLY_ARCHIVE = re.compile(
    r"(?:[xz]+ ?)?(?:archives?|archiv|archived|archivo|archivio|已?归档|已?歸檔|存档|アーカイブ)"
)
HAN = re.compile(r"[\u4e00-\u9fff]")
KANA = re.compile(r"[\u3040-\u30ff]")


class ArchiveFolder:
    def __init__(self, listing: Listing, survey: Survey) -> None:
        self._listing = listing
        self._survey = survey
        self._spellings = FolderSpellings(listing.folders)

    def place_for(self, folder: str) -> str:
        """The same place in the archive's tree. The archive that is nearest above the folder counts."""
        homes = ["", *lineage(folder)]
        home = next((home for home in reversed(homes) if home in self._archives), None)
        archive = self._new_archive if home is None else self._archives[home]
        rest = folder.removeprefix(f"{parent(archive)}/") if folder != parent(archive) else ""
        for name in filter(None, rest.split("/")):
            archive = self._child(archive, name)
        return self._spellings.of(archive)

    def _child(self, archive: str, name: str) -> str:
        """`Archive/Projects` serves for `1 Projects`, if the user has made it."""
        unnumbered = self._spellings.of(join(archive, bare_name(name))) if bare_name(name) != folded(name) else ""
        is_there = join(archive, name) in self._listing.folders
        if not is_there and unnumbered != archive and unnumbered in self._listing.folders:
            return unnumbered
        return join(archive, name)

    @cached_property
    def _archives(self) -> dict[str, str]:
        """By the folder that each is in. One called Archive wins over `Old` and `Archive 2019`."""
        survey = self._survey
        outermost = [folder for folder in survey.archives if parent(folder) not in survey.archives]
        named = [folder for folder in outermost if ARCHIVE_NAME.fullmatch(name_words(folder))]
        found: dict[str, str] = {}
        for folder in sorted(named, key=lambda folder: (not _is_plain(folder), len(folder), folder)):
            is_general = _is_plain(folder) or bare_name(folder) in ("old", "done", "attic", "已完成", "完成")
            if is_general and not survey.in_inbox(folder):
                found.setdefault(parent(folder), folder)
        return found

    @cached_property
    def _new_archive(self) -> str:
        folders = self._listing.folders
        names = [base(path) for path in (*self._survey.folders, *self._survey.loose, *self._survey.filed)]
        chinese = sum(bool(HAN.search(name)) and not KANA.search(name) for name in names)
        name = "归档" if chinese > len(names) / 2 else "Archive"
        home = para_folder(folders)
        if home is not None:
            name = numbered(name, home, folders)
        elif any(folded(folder) == folded(name) for folder in self._survey.folders):
            name = join(name, "Old")  # this user's Archive is their library
        return name


def is_archive(folder: str, listing: Listing, survey: Survey) -> bool:
    """Whether it is an archive or in one. The part of it that is not on disk is judged by its names."""
    new = "/".join(base(step) for step in lineage(folder) if step not in listing.folders)
    return survey.is_archived(folder) or in_named_archive(new)


def with_earlier_notes(path: str, folder: str, listing: Listing) -> str:
    """Where `path` goes in this archive folder. A project joins its notes that went before, and so keeps its name."""
    if not path.endswith("/"):
        return folder
    namesake = folded(join(folder, base(path[:-1])))
    return next((other for other in listing.folders if folded(other) == namesake), folder)


def _is_plain(folder: str) -> bool:
    has_year = re.search(r"(?:19|20)\d\d", base(folder))
    return bool(PLAINLY_ARCHIVE.fullmatch(name_words(folder))) and not has_year
