"""Moves that the user asks for while browsing. Each becomes a line in the plan."""

from collections.abc import Callable, Sequence
from functools import partial

from note_archiver.errors import ArchiverError
from note_archiver.notes.names import base, lineage, parent
from note_archiver.plan.line import short_name
from note_archiver.tui.news import News
from note_archiver.tui.resorter import Resorter
from note_archiver.tui.screens.dialogs import TYPED_TOP, PickFolder
from note_archiver.tui.session import SessionWidget

NEXT_KEYS = (("a", "apply"), ("u", "undo"), ("1", "review"))


class MovePlanner:
    """A folder's path ends in a slash."""

    def __init__(self, owner: SessionWidget, resorter: Resorter, tell: Callable[[News], None]) -> None:
        self._owner = owner
        self._resorter = resorter
        self._editor = resorter.editor
        self._tell = tell

    def move(self, path: str) -> None:
        title = f"Move {path} and all in it into" if path.endswith("/") else f"Move {path} to"
        self._ask(title, path, self._choices(path))

    def bring_back(self, path: str) -> None:
        """To where the history says that it was. Failing that the user picks, and the likeliest folder comes first."""
        editor = self._editor
        if not editor.is_archive(parent(path.rstrip("/"))):
            raise ArchiverError(f"{short_name(path)} is not in an archive.")
        origins = self._owner.session.archiver().origins(editor)
        origin = origins.of(path)
        if origin is None:
            home = origins.likely_home(path) or TYPED_TOP
            current = [folder for folder in self._choices(path) if not editor.is_archive(folder)]
            self._ask(f"Bring {short_name(path)} back to", path, list(dict.fromkeys([home, *current])))
            return
        was_at = origin.was_at.rstrip("/")
        self._add(origin.path, parent(was_at) or TYPED_TOP, name=base(was_at))

    def _choices(self, path: str) -> list[str]:
        folders = self._editor.destinations()
        if not path.endswith("/"):
            return folders
        return [*(folder for folder in folders if path[:-1] not in lineage(folder)), TYPED_TOP]

    def _ask(self, title: str, path: str, folders: Sequence[str]) -> None:
        self._owner.app.push_screen(PickFolder(title, partial(self._add, path), folders))

    def _add(self, path: str, typed: str, name: str | None = None) -> None:
        is_being_sorted = path in self._editor.placed
        folder = self._editor.move([path], typed, name)
        deed = f"Planned: {short_name(path)} → {folder or 'top level'}."
        if is_being_sorted:
            self._resorter.edited(deed)
        else:
            self._resorter.added(deed)
        self._tell(News(deed, keys=NEXT_KEYS))
