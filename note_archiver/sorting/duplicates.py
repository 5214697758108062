"""Notes with the same text, or nearly."""

from collections import defaultdict
from collections.abc import Collection as Paths
from collections.abc import Iterator

import numpy as np

from note_archiver.sorting import tuning
from note_archiver.sorting.text.profile import Profile
from note_archiver.sorting.vectors.arrays import Matrix, Rows
from note_archiver.sorting.vectors.collection import Collection

Groups = list[list[str]]


def duplicates(collection: Collection, rows: Rows, wanted: Paths[str]) -> tuple[Groups, Groups]:
    """Among these rows, the paths of exact duplicates and of near ones, in the groups that have a `wanted` note."""
    by_digest = defaultdict(list)
    for row in rows.tolist():
        by_digest[collection.notes[row].digest].append(row)
    exact = [group for group in by_digest.values() if len(group) > 1]

    distinct = np.array([group[0] for group in by_digest.values()], np.intp)
    is_wanted = np.array([path in wanted for path in collection.paths[distinct]], bool)
    signatures = collection.space.signatures[distinct]
    is_candidate = (np.isin(signatures, signatures[is_wanted]) & (signatures != 0)).any(axis=1)
    near = _near_duplicates(collection, distinct[is_candidate])

    def named(groups: list[list[int]]) -> Groups:
        paths = (collection.paths[group].tolist() for group in groups)
        return [group for group in paths if any(path in wanted for path in group)]

    return named(exact), named(near)


def _near_duplicates(collection: Collection, rows: Rows) -> list[list[int]]:
    profiles = collection.profiles
    profiles.fetch(rows.tolist())
    first_of_group: dict[int, int] = {}
    for earlier, later in _likely_pairs(collection.space.signatures[rows]):
        if later in first_of_group:
            continue
        if _jaccard(profiles[rows[earlier]], profiles[rows[later]]) >= tuning.DUPLICATE_OVERLAP:
            first_of_group[later] = first_of_group.get(earlier, earlier)
    groups: dict[int, list[int]] = {}
    for place, first in sorted(first_of_group.items()):
        groups.setdefault(first, [first]).append(place)
    return [rows[group].tolist() for group in groups.values()]


def _likely_pairs(signatures: Matrix) -> Iterator[tuple[int, int]]:
    for band in signatures.T.tolist():
        first_with: dict[int, int] = {}
        for place, signature in enumerate(band):
            earlier = first_with.setdefault(signature, place)
            if earlier != place:
                yield earlier, place


def _jaccard(one: Profile, other: Profile) -> float:
    """The share of their terms that two notes have in common."""
    shared = len(np.intersect1d(one.ids, other.ids, assume_unique=True))
    return shared / (len(one.ids) + len(other.ids) - shared)
