"""Browse and search every note of the folder, plan or no plan."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, NamedTuple

from rich.cells import cell_len
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.message import Message
from textual.widgets import Input

from note_archiver.archiver import in_named_archive
from note_archiver.notes.names import base, lineage, parent
from note_archiver.plan.tree import tree_order
from note_archiver.tui.external import open_in_editor
from note_archiver.tui.finder import Finder, Latest
from note_archiver.tui.news import News, NewsLine
from note_archiver.tui.session import SessionWidget
from note_archiver.tui.widgets.rows import Rows, Spans, fitted
from note_archiver.tui.widgets.text_view import MatchView

RESULTS = 30  # at first. More are fetched when the cursor reaches the last.
RELATED = 8
PLACEHOLDER = 'Press / to search: words, meaning, "a phrase", #tag, in:Folder'


class Hit(NamedTuple):
    path: str
    passage: str = ""
    line: int = 1


class FolderCount(NamedTuple):
    folder: str  # empty for all notes
    notes: int


class Browse(Vertical, SessionWidget):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "search", "Search", tooltip="Search by words and by meaning"),
        Binding("e", "edit", "Open", tooltip="Open the note in $EDITOR; so does enter"),
        Binding("m", "move", "Move", tooltip="Add a move of this note, or of this folder, to the plan"),
        Binding("M", "move_folder", "Move folder", show=False, tooltip="Add a move of the note's whole folder"),
        Binding("b", "bring_back", "Bring back", tooltip="Plan its way out of the archive, to where it was"),
        Binding("A", "screen.archive", "Archive", tooltip="Plan to archive what is finished or stale"),
        Binding("r", "focus('related')", "Related", tooltip="Go to the notes that are like this one"),
        Binding("a", "screen.show('dry-run')", "Apply…", tooltip="See the dry run of the plan, then apply"),
        Binding("u,ctrl+z", "screen.step_back", "Step back", show=False, tooltip="Undo the last step in the plan"),
        Binding("left,h", "focus('tree')", show=False),
        Binding("right,l", "focus('hits')", show=False),
        Binding("down", "step(1)", show=False),
        Binding("up", "step(-1)", show=False),
        Binding("escape", "clear", "Clear", show=False, tooltip="Clear the search"),
    ]

    @dataclass
    class MoveWanted(Message):
        path: str  # a folder's ends in a slash

    @dataclass
    class ReturnWanted(Message):
        path: str

    def __init__(self, finder: Finder) -> None:
        super().__init__()
        self.news = News()
        self._finder = finder
        self._input = Input(placeholder=PLACEHOLDER, id="query", compact=True)
        self._tree = Rows(_paint_folder, id="tree", title="Folders")
        self._hits = Rows(self._paint_hit, id="hits", title="Notes", empty="Reading the notes…")
        self._related = Rows(_paint_related, id="related", title="Related")
        self._view = MatchView()
        self._status = NewsLine(News())
        self._paths: Sequence[str] = ()
        self._folder = ""
        self._offers_return = False
        self._limit = RESULTS
        self._previewed: tuple[Hit | None, str] = (None, "")
        self.searches = Latest(self, self._show_hits)
        self._previews = Latest[tuple[str, str, int, str]](self, lambda match: self._view.show_match(*match))
        self._relations = Latest[list[Hit]](self, lambda hits: self._related.show(hits, 0))
        finder.listeners.append(self._updated)

    def compose(self) -> ComposeResult:
        yield self._input
        with Horizontal():
            with Vertical(id="aside"):
                yield self._tree
                yield self._related
            with Container(id="reading"):
                yield self._hits
                yield self._view
        yield self._status

    def enter(self) -> None:
        self._hits.focus()
        self._finder.refresh()

    def tell(self, news: News) -> None:
        self.news = news
        shows_status = news == News() or not self._finder.is_ready
        self._status.show(News(self._finder.status) if shows_status else news)
        self._hits.repaint()

    def action_search(self) -> None:
        self._input.focus()
        self._finder.refresh()

    def action_focus(self, name: str) -> None:
        self.query_one(f"#{name}").focus()

    def action_step(self, by: int) -> None:
        self._hits.action_step(by)

    def action_clear(self) -> None:
        if self.screen.focused is not self._related:
            self._input.value = ""
        self._hits.focus()

    @on(Rows.Chosen, "#hits, #related")
    def _chosen(self, event: Rows.Chosen) -> None:
        if event.column is None:
            self.action_edit()

    def action_edit(self) -> None:
        if hit := self._current:
            with self.explained():
                open_in_editor(self.app, self._finder.searcher.location(hit.path))
                self._previewed = (None, "")
                self._finder.refresh()

    def action_move(self) -> None:
        if path := self._chosen_path:
            self.post_message(self.MoveWanted(path))

    def action_move_folder(self) -> None:
        folder = parent(self._chosen_path or "")
        if folder:
            self.post_message(self.MoveWanted(f"{folder}/"))
        else:
            self.say("Go to a folder on the left, or to a note that is in one.")

    def action_bring_back(self) -> None:
        if path := self._chosen_path:
            self.post_message(self.ReturnWanted(path))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "bring_back":
            return self._is_in_archive
        return True

    @property
    def _is_in_archive(self) -> bool:
        return in_named_archive(parent((self._chosen_path or "").rstrip("/")))

    @property
    def _chosen_path(self) -> str | None:
        """The folder, with its slash, while the folders have the focus. Else the note."""
        if self.screen.focused is self._tree and self._folder:
            return f"{self._folder}/"
        return self._current.path if self._current else None

    @property
    def _current(self) -> Hit | None:
        return (self._related if self.screen.focused is self._related else self._hits).current

    @on(Input.Submitted)
    @on(Rows.Chosen, "#tree")
    def _go_to_hits(self) -> None:
        self._hits.focus()

    @on(Input.Changed)
    def _typed(self) -> None:
        self._finder.give_way()
        self.tell(News())
        self._limit = RESULTS
        self._look(from_top=True)

    @on(Rows.Highlighted, "#tree")
    def _folder_highlighted(self) -> None:
        folder = self._tree.current.folder if self._tree.current else ""
        if folder != self._folder:
            self._folder = folder
            self._typed()

    def _updated(self, has_news: bool) -> None:
        """Results do not change under the cursor: only while it is at the top, or if notes have come or gone."""
        self.tell(self.news)
        if not (has_news and self.display):
            return
        paths = self._finder.searcher.paths
        has_other_notes = paths is not self._paths and set(paths) != set(self._paths)
        self._paths = paths
        if has_other_notes or not self._tree.items:
            counts = Counter(step for path in paths for step in lineage(parent(path)))
            folders = ["", *sorted(counts, key=tree_order)]
            counts[""] = len(paths)
            place = folders.index(self._folder) if self._folder in folders else 0
            self._tree.show([FolderCount(folder, counts[folder]) for folder in folders], place)
        is_at_top = self._hits.cursor == 0 and (self._input.has_focus or not self._hits.items)
        if has_other_notes or is_at_top:
            self._look(from_top=is_at_top)
        else:
            self._preview()

    def _look(self, *, from_top: bool) -> None:
        if self._finder.is_ready:
            current = None if from_top else self._hits.current
            self.searches.ask(partial(self._found, self._input.value, self._folder, current))

    def _found(self, query: str, folder: str, current: Hit | None) -> tuple[list[Hit], int]:
        """In a thread. With the place of the `current` note among them."""
        searcher = self._finder.searcher
        paths = [path for path in searcher.paths if path.startswith(f"{folder}/")] if folder else searcher.paths
        if query.strip():
            results = searcher.search(query, self._limit, typing=True, among=set(paths) if folder else None)
            hits = [Hit(result.path, result.passage, result.line) for result in results]
        else:
            hits = list(map(Hit, paths))
        return hits, next((place for place, hit in enumerate(hits) if current and hit.path == current.path), 0)

    def _show_hits(self, found: tuple[list[Hit], int]) -> None:
        hits, place = found
        is_search = bool(self._input.value.strip())
        count = f"{len(hits):,}+" if is_search and len(hits) == self._limit else f"{len(hits):,}"
        where = f" in {self._folder}" if self._folder else ""
        self._hits.set_titles(
            f"{'Found' if is_search else 'Notes'} {count}{where}", "" if is_search else "newest first"
        )
        self._hits.empty = "Nothing was found." if is_search else "There are no notes here."
        self._hits.show(hits, place)

    @on(Rows.Highlighted, "#hits")
    def _hit_highlighted(self) -> None:
        if self._input.value.strip() and self._hits.cursor + 1 == self._limit:
            self._limit *= 3
            self._look(from_top=False)
        self._preview()

    def on_descendant_focus(self) -> None:
        self._preview()

    @on(Rows.Highlighted, "#related")
    def _preview(self) -> None:
        if self._is_in_archive != self._offers_return:
            self._offers_return = self._is_in_archive
            self.refresh_bindings()
        hit = self._current
        query = self._input.value
        if (hit, query) == self._previewed:
            return
        self._previewed = (hit, query)
        searcher = self._finder.searcher if self._finder.is_ready else None
        if not (hit and searcher):
            self._previews.ask(lambda: ("", "", 1, ""))
            self._relations.ask(list)
            return
        self._previews.ask(lambda: (hit.path, searcher.text(hit.path), hit.line, query))
        if self.screen.focused is not self._related:
            self._relations.ask(partial(self._related_to, hit.path))

    def _related_to(self, path: str) -> list[Hit]:
        searcher = self._finder.searcher
        results = searcher.related(path, RELATED) if path in searcher.paths else []
        return [Hit(result.path, result.passage, result.line) for result in results]

    def _paint_hit(self, hit: Hit, width: int) -> Spans:
        going_to = self.session.resorter.editor.destination_of(hit.path) if self.session.resorter else None
        is_moving = going_to is not None
        where = f"→ {going_to or 'top level'}" if is_moving else parent(hit.path)
        where = f" {fitted(where, width // 3).rstrip()}"
        room = width - cell_len(where)
        name = base(hit.path)
        name = fitted(name, min(room, max(cell_len(name) + 2, 22)))
        passage = fitted(hit.passage, room - cell_len(name)) if room > cell_len(name) else ""
        return [("plain", name), ("dim", passage), ("added" if is_moving else "folder", where)]


def _paint_folder(row: FolderCount, width: int) -> Spans:
    folder, count = row
    label = "  " * folder.count("/") + base(folder) if folder else "All notes"
    total = f" {count:,}"
    return [("plain" if folder else "folder", fitted(label, width - len(total))), ("dim", total)]


def _paint_related(hit: Hit, width: int) -> Spans:
    return [("plain", fitted(base(hit.path), width))]
