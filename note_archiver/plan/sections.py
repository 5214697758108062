"""Edits to a plan's sections. They go by its syntax alone, so its prose may be in any language."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import lru_cache

from note_archiver.notes.note import is_note
from note_archiver.plan.document import DESCRIPTION, Item, Section
from note_archiver.plan.markup import CODE_SPAN, inert, span_text

COLONS = (":", "：")


def left_in_place(sections: Sequence[Section]) -> tuple[Section | None, list[Item]]:
    """The commentary that lists files as ``- `path`: why``, and the notes and whole folders among those."""
    best = None
    files: list[Item] = []
    for section in sections:
        if section.folder is None:
            found = _listed_files(section)
            if len(found) > len(files):
                best = section
                files = found
    notes = _listed_notes(best) if best else {}
    placed = {path for section in sections for path in section.paths if path in notes} if notes else set()
    return best, [item for path, item in notes.items() if path not in placed]


@lru_cache(maxsize=32)
def _listed_files(section: Section) -> list[Item]:
    return [item for item in map(_left_item, section.lines) if item]


@lru_cache(maxsize=2)
def _listed_notes(section: Section) -> dict[str, Item]:
    return {item.path: item for item in _listed_files(section) if is_note(item.path) or item.path.endswith("/")}


def remove_notes(sections: list[Section], paths: Collection[str]) -> None:
    left_section, left_notes = left_in_place(sections)
    left_paths = {item.path for item in left_notes if item.path in paths}
    for place, section in enumerate(sections):
        if section is left_section and left_paths:
            kept = [line for line in section.lines if not _is_about(_left_item(line), left_paths)]
            sections[place] = replace(section, lines=kept)
        elif not section.paths.isdisjoint(paths):
            kept = [line for line in section.lines if not _is_about(line, paths)]
            sections[place] = replace(section, lines=kept)


def add_lines(sections: list[Section], folder: str, lines: Sequence[str | Item]) -> None:
    """To the end of the folder's section, which is made if need be."""
    names = (folder, folder or ".")
    place = next((place for place, section in enumerate(sections) if section.folder in names), None)
    if place is None:
        folder_places = [place for place, section in enumerate(sections) if section.folder is not None]
        place = 1 + max(folder_places, default=min(1, len(sections) - 1))
        sections.insert(place, Section(folder))
    old = list(sections[place].lines)
    while old and not old[-1]:
        old.pop()
    ends_in_a_note = bool(old) and isinstance(old[-1], Item)
    if lines and not ends_in_a_note:
        old.append("")
    sections[place] = replace(sections[place], lines=[*old, *lines, ""])


def without_folders(
    sections: Sequence[Section], is_dropped: Callable[[str], bool], own_prose: Collection[str]
) -> tuple[list[Section], set[str]]:
    """The sections that remain, and the notes that lost their lines. The user's remarks stay, as commentary."""
    kept = []
    paths: set[str] = set()
    for section in sections:
        if section.folder is None or not is_dropped(section.plain_folder):
            kept.append(section)
            continue
        paths |= section.paths
        remarks = [line for line in section.lines if isinstance(line, str) and line.strip() and line not in own_prose]
        remarks = [line for line in remarks if not DESCRIPTION.match(line)]
        if remarks:
            kept.append(Section(None, [f"# {inert(section.plain_folder)}", "", *remarks, ""]))
    return kept, paths


def described(section: Section, description: str) -> Section:
    """With this in place of the quoted lines above its notes."""
    above = [line for line in section.introduction if not DESCRIPTION.match(line)]
    while above and not above[-1].strip():
        above.pop()
    if description:
        above += ["", f"> {inert(description)}"]
    return replace(section, lines=[*above, "", *section.lines[len(section.introduction) :]])


def is_of(section: Section, folder: str) -> bool:
    return section.folder is not None and section.plain_folder == folder


def describe(sections: list[Section], folder: str, description: str) -> None:
    place = next(place for place, section in enumerate(sections) if is_of(section, folder))
    sections[place] = described(sections[place], description)


def change_items(sections: list[Section], paths: set[str], change: Callable[[Item], Item]) -> None:
    for place, section in enumerate(sections):
        if not section.paths.isdisjoint(paths):
            lines = [change(line) if isinstance(line, Item) and line.path in paths else line for line in section.lines]
            sections[place] = replace(section, lines=lines)


def rename_sections(sections: list[Section], renamed: Callable[[str], str], own_prose: Collection[str]) -> None:
    """One whose new name is taken is merged into that, without the planner's words about it."""
    for section in list(sections):
        name = renamed(section.folder or "")
        if section.folder is None or name == section.folder:
            continue
        if any(other.folder == name for other in sections):
            sections.remove(section)
            add_lines(sections, name, [line for line in section.lines if line and line not in own_prose])
        else:
            sections[sections.index(section)] = replace(section, folder=name)


def _is_about(line: str | Item | None, paths: Collection[str]) -> bool:
    return isinstance(line, Item) and line.path in paths


@lru_cache(maxsize=2**15)  # a re-sort writes the same lines again
def _left_item(line: str | Item) -> Item | None:
    text = str(line)
    span = CODE_SPAN.match(text, 2) if text.startswith("- ") else None
    if span is None or not text.startswith(COLONS, span.end()):
        return None
    return Item(span_text(span), ticked=False, rest=text[span.end() + 1 :].strip(" `"))
