"""The plan's folders. Those that most need a look come first, and then each keeps its place."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from note_archiver.notes.names import base, lineage, parent
from note_archiver.plan.editor import PlanEditor
from note_archiver.plan.line import LEFT_IN_PLACE, TOP_LEVEL, Place
from note_archiver.tui.widgets.rows import Rows, Spans, fitted


@dataclass(frozen=True)
class FolderRow:
    folder: Place
    label: str
    ticked: int
    total: int
    mark: tuple[str, str] = ("dim", "  ")


PROPOSED = ("added", "+ ")
USERS = ("yours", "* ")


class FolderList(Rows[FolderRow]):
    def __init__(self) -> None:
        super().__init__(_paint_folder, id="folders", title="Folders")
        self._ranks: dict[str, tuple[int, int]] = {}

    @property
    def folder(self) -> Place:
        return self.current.folder if self.current else None

    def forget_order(self) -> None:
        self._ranks = {}

    def load(self, editor: PlanEditor, *, go_to: str | None = None, keep_emptied: bool = False) -> None:
        """With `keep_emptied`, the folder under the cursor stays listed even if it has left the plan."""
        ticked: Counter[Place] = Counter()
        total: Counter[Place] = Counter()
        for section in editor.state.document.sections:
            if section.folder is not None:
                for step in lineage(section.plain_folder) or [TOP_LEVEL]:
                    ticked[step] += section.ticked
                    total[step] += len(section.items)
        if LEFT_IN_PLACE in editor.folders:
            total[LEFT_IN_PLACE] = len(editor.folders[LEFT_IN_PLACE])
        if keep_emptied and self.current:
            total.update(dict.fromkeys([*lineage(self.folder or ""), self.folder], 0))

        folders = [folder for folder in total if folder]
        self._rank(folders, editor)
        rows = [FolderRow(TOP_LEVEL, "Top level", ticked[TOP_LEVEL], total[TOP_LEVEL])] if TOP_LEVEL in total else []
        named = {step for folder in editor.folders if folder and editor.is_users(folder) for step in lineage(folder)}
        for folder, label in self._tree(folders):
            mark = USERS if folder in named or folder in editor.existing else PROPOSED
            rows.append(FolderRow(folder, label, ticked[folder], total[folder], mark))
        if LEFT_IN_PLACE in total:
            rows.append(FolderRow(LEFT_IN_PLACE, "Left in place", 0, total[LEFT_IN_PLACE]))
        self._show_rows(rows, go_to)

    def _rank(self, folders: list[str], editor: PlanEditor) -> None:
        """Newcomers take the place of a folder that has just gone, or else come after the cursor."""
        new = [folder for folder in folders if folder not in self._ranks]
        if not new:
            return
        doubts = Counter(step for line in editor.doubtful() if not line.is_users for step in lineage(line.folder or ""))
        gone = {row.folder for row in self.items if row.folder}.difference(folders)
        places = [self._ranks[folder][0] for folder in gone if folder in self._ranks]
        if not places and self.folder in self._ranks:
            places = [self._ranks[lineage(self.folder or "")[0]][0]]
        for folder in sorted(new, key=lambda name: (-doubts[name], name.casefold())):
            count = len(self._ranks)
            self._ranks[folder] = (min(places, default=count), count)

    def _show_rows(self, rows: list[FolderRow], go_to: str | None) -> None:
        marks = {row.mark for row in rows}
        legend = [words for mark, words in ((PROPOSED, "+ proposed"), (USERS, "* yours")) if mark in marks]
        self.set_titles(f"Folders {sum(bool(row.folder) for row in rows)}", " ".join(legend))
        places = {row.folder: place for place, row in enumerate(rows)}
        if go_to is not None and go_to in places:
            self.show(rows, places[go_to])
        elif self.current and self.folder in places:
            self.show_in_place(rows, places[self.folder])
        else:
            self.show(rows)

    def _tree(self, folders: list[str]) -> Iterator[tuple[str, str]]:
        children = defaultdict(list)
        for folder in sorted(folders, key=self._ranks.__getitem__):
            children[parent(folder)].append(folder)

        def below(above: str, indent: str) -> Iterator[tuple[str, str]]:
            for folder in children[above]:
                is_last = folder == children[above][-1]
                yield folder, indent + ("└ " if is_last else "├ ") + base(folder)
                yield from below(folder, indent + ("  " if is_last else "│ "))

        for folder in children[TOP_LEVEL]:
            yield folder, folder
            yield from below(folder, "")


def _paint_folder(row: FolderRow, width: int) -> Spans:
    is_partial = row.folder is not LEFT_IN_PLACE and row.ticked != row.total
    count = f" {row.ticked}/{row.total}" if is_partial else f" {row.total}"
    return [
        row.mark,
        ("dim" if row.folder is LEFT_IN_PLACE else "plain", fitted(row.label, width - 2 - len(count))),
        ("doubt" if is_partial else "dim", count),
    ]
