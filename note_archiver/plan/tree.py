"""Paths drawn as a tree."""

from collections.abc import Iterable

from note_archiver.notes.names import lineage, parent


def tree_order(path: str) -> list[tuple[str, str]]:
    return [(part.casefold(), part) for part in path.split("/")]


def branches(paths: Iterable[str]) -> dict[str, str]:
    """These paths and the folders above them, in order, each with the lines that lead to it."""
    ordered = sorted({step for path in paths for step in lineage(path)}, key=tree_order)
    last = set({parent(path): path for path in ordered}.values())
    return {
        path: "".join("    " if above in last else "│   " for above in lineage(parent(path)))
        + ("└── " if path in last else "├── ")
        for path in ordered
    }
