"""Changes as lines for a person, or as JSON. Both front ends show the same."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Literal

from note_archiver.errors import Unreadable
from note_archiver.events import plural
from note_archiver.moving.changes import Changes, Edit, Move
from note_archiver.notes.names import base, lineage, parent
from note_archiver.notes.text import encoding_of, printable
from note_archiver.plan.tree import branches

Kind = Literal["plain", "folder", "added", "removed", "doubt"]
Line = tuple[Kind, str]
CONTEXT = 50
LINE_END = re.compile(r"\r\n?|\n")


def tree_before(changes: Changes) -> list[Line]:
    files = {move.source: _whole(move) for move in changes.moves}
    sizes = {move.source: move.files for move in changes.moves if move.is_folder}
    return list(_tree(files, sizes, dict.fromkeys(changes.removed_folders, "  (emptied, removed)")))


def tree_after(changes: Changes) -> list[Line]:
    files = dict.fromkeys(changes.copies, "  (kept copy)")
    for move in changes.moves:
        remark = "" if move.source == base(move.target) else f"  ← {move.source}"
        if remark and move.is_folder:
            remark += "/"
        if move.is_attachment:
            remark += "  (attachment)"
        files[move.target] = _whole(move) + remark
    sizes = {move.target: move.files for move in changes.moves if move.is_folder}
    return list(_tree(files, sizes, dict.fromkeys(changes.new_folders, "  (new)")))


def link_diff(changes: Changes) -> list[Line]:
    lines: list[Line] = []
    for edit in changes.edits:
        for number, old, new in _changed_lines(edit):
            same = next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), 0)
            start = same - CONTEXT if same > 2 * CONTEXT else 0
            lines.append(("folder", f"{printable(edit.path)}:{number}"))
            lines.append(("removed", f"- {_from(start, old)}"))
            lines.append(("added", f"+ {_from(start, new)}"))
    return lines


def as_json(changes: Changes) -> dict[str, object]:
    return {
        "new_folders": changes.new_folders,
        "moves": [_move_as_json(move) for move in changes.moves],
        "edits": [
            {
                "path": edit.path,
                "lines": [{"line": n, "before": old, "after": new} for n, old, new in _changed_lines(edit)],
            }
            for edit in changes.edits
        ],
        "removed_folders": changes.removed_folders,
        "skipped": [str(reason) for reason in changes.skipped],
        "unknown_links": {path: str(reason) for path, reason in changes.unknown.items()},
    }


def _whole(move: Move) -> str:
    return f"/  (whole, {plural(move.files, 'file')})" if move.is_folder else ""


def _move_as_json(move: Move) -> dict[str, object]:
    fields: dict[str, object] = {"from": move.source, "to": move.target, "attachment": move.is_attachment}
    if move.is_folder:
        fields |= {"folder": True, "files": move.files}
    return fields


def _from(start: int, line: str) -> str:
    rest = printable(line[start:].strip())
    return f"…{rest}" if start else rest


def _changed_lines(edit: Edit) -> list[tuple[int, str, str]]:
    """A link edit never adds or removes a line."""
    try:
        encoding = encoding_of(edit.after if edit.before.isascii() else edit.before)
    except Unreadable:
        return []
    old_lines = LINE_END.split(edit.before.decode(encoding, "replace"))
    new_lines = LINE_END.split(edit.after.decode(encoding, "replace"))
    pairs = zip(old_lines, new_lines, strict=False)
    return [(number, old, new) for number, (old, new) in enumerate(pairs, 1) if old != new]


def _tree(files: dict[str, str], sizes: dict[str, int], marked: dict[str, str]) -> Iterator[Line]:
    """`sizes` has the number of files in each whole folder."""
    held: Counter[str] = Counter()
    for path in files:
        for folder in lineage(parent(path)):
            held[folder] += sizes.get(path, 1)
    for path, branch in branches([*files, *marked]).items():
        if path in files:
            yield "plain", branch + printable(base(path) + files[path])
        else:
            label = f"{base(path)}/{marked.get(path, '')}  {held[path] or ''}"
            yield "folder", branch + printable(label.rstrip())
