"""What may link to the notes in ways that cannot be seen or kept from here."""

import os
import posixpath
import re
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from note_archiver.notes.git import GitIgnore, repository_of
from note_archiver.notes.links import LINKING_SUFFIXES, find_references
from note_archiver.notes.names import PLAN_STAMP, folded, join, lineage, parent, suffix
from note_archiver.notes.outside import is_home, peek
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import TEMPORARY_NAME, Listing
from note_archiver.notes.sites import find_sites
from note_archiver.reasons import Reason
from note_archiver.reasons.files import Outside

# How much of the rest of a repository is looked at, nearest first.
MAX_ENTRIES = 5000
MAX_CHARACTERS = 20_000_000
# We do not parse these, so any word in them may be a path.
PATH_LIST_SUFFIXES = {".rst", ".adoc", ".tex", ".yml", ".yaml", ".toml", ".json", ".cfg", ".ini"}
WORD = re.compile(r"""[^\s"'`<>()\[\]{},:=#]+""")
QUOTED = re.compile(r"""["']([^"'\n]{1,300})["']""")
HOSTED_FILE = re.compile(r"""/(?:blob|raw)/[^/\s]++/([^\s"'<>()#?]+)""")  # a file's address on GitHub and its like


def unseen_linkers(sandbox: Sandbox, listing: Listing, moving: Collection[str]) -> dict[str, Reason]:
    """Each such place, and why its links are unknown. `moving` has the old and the new path of each move."""
    found = {}
    vault = next((above for above in sandbox.root.parents if os.path.isdir(above / ".obsidian")), None)
    if vault and not sandbox.exists(".obsidian"):
        found[str(vault)] = Outside.REST_OF_VAULT()
    touched = {step for path in moving for step in ("", *lineage(parent(path)))}
    for folder, site in find_sites(sandbox.root, listing).items():
        if folder in touched and not site.links_by_name:
            found[folder or str(sandbox.root)] = Outside.SITE(app=site.app)
    for file in _repository_files_linking_to(moving, sandbox.root):
        found[str(file)] = Outside.REST_OF_REPOSITORY()
    return found


def _repository_files_linking_to(moving: Collection[str], root: Path) -> Iterator[Path]:
    top = repository_of(root)
    if top is None or top == root:
        return
    inside = root.relative_to(top).as_posix()
    wanted = {folded(join(inside, path)) for path in moving}
    characters = 0
    for path, is_symlink in islice(_entries_around(root, top), MAX_ENTRIES):
        targets = []
        if is_symlink:
            targets = [os.path.realpath(top / path).removeprefix(str(top)).replace(os.sep, "/")]
        elif suffix(path) in LINKING_SUFFIXES or suffix(path) in PATH_LIST_SUFFIXES:
            text = peek(top / path)
            characters += len(text)
            if folded(root.name) in folded(unquote(text)):  # no path leads in without it
                targets = _paths_in(path, text)
        if any(_leads_to(wanted, path, target) for target in targets):
            yield top / path
        if characters > MAX_CHARACTERS:
            return


def _entries_around(root: Path, top: Path) -> Iterator[tuple[str, bool]]:
    """What the repository holds outside the notes folder, by its path from the top, and whether it is a symlink."""
    git = GitIgnore(top)
    way_down = ["", *lineage(root.relative_to(top).as_posix())]
    waiting = deque(reversed(way_down[:-1]))
    # A home directory is a repository for its dotfiles. Its other folders are none of our business.
    descends = not is_home(top)
    while waiting:
        folder = waiting.popleft()
        with suppress(OSError), os.scandir(top / folder) as entries:
            for entry in entries:
                path = join(folder, entry.name)
                is_tooling = entry.name.startswith(".") or TEMPORARY_NAME.match(entry.name)
                if path in way_down or (is_tooling and entry.name != ".github"):
                    continue
                if descends and entry.is_dir(follow_symlinks=False) and not git.ignores_folder(path):
                    waiting.append(path)
                yield path, entry.is_symlink()


def _paths_in(path: str, text: str) -> list[str]:
    if suffix(path) not in LINKING_SUFFIXES:
        return WORD.findall(text) + QUOTED.findall(text)
    if PLAN_STAMP.search(text[-200:]):
        return []
    hosted = [f"/{unquote(address)}" for address in HOSTED_FILE.findall(text)]
    links, mentions = find_references(path, text)
    return [link.target for link in links + mentions] + hosted


def _leads_to(wanted: Collection[str], source: str, target: str) -> bool:
    """Read from the linking file's folder, or from the top of the repository."""
    for reading in (posixpath.join(parent(source), target), target):
        path = folded(posixpath.normpath(reading).lstrip("/"))
        if f"{path}.md" in wanted or any(step in wanted for step in lineage(path)):
            return True
    return False
