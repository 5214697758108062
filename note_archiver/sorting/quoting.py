"""Of a note's quotable passages, the one that shows why it goes where it does."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from note_archiver.plan.model import Entry
from note_archiver.reasons.sorting import Placed
from note_archiver.sorting.text.profile import Profile
from note_archiver.sorting.vectors.arrays import Rows
from note_archiver.sorting.vectors.collection import Collection
from note_archiver.sorting.vectors.features import Points


def with_quotes(
    collection: Collection, filed: Rows, entries: list[Entry], profiles: Sequence[Profile], points: Points
) -> list[Entry]:
    """Give each entry its title, and the passage that has most in common with its folder."""
    by_folder: dict[str | None, list[int]] = {}
    for place, entry in enumerate(entries):
        by_folder.setdefault(entry.folder, []).append(place)
    homes, quoted = collection.homes[filed], list(entries)
    for folder, places in by_folder.items():
        residents = collection.points.words[filed[homes == folder][:200]]
        typical = np.asarray(points.words[places].sum(axis=0) + residents.sum(axis=0)).ravel()
        quotes = [ids for place in places for ids in profiles[place].quote_ids]
        weights = typical[collection.lexicon.columns([term for ids in quotes for term in ids])]
        owners = np.repeat(np.arange(len(quotes)), [len(ids) for ids in quotes])
        worth = iter(np.bincount(owners, weights, len(quotes)).tolist())
        for place in places:
            ranked = [(next(worth) * 0.9**order, quote) for order, quote in enumerate(profiles[place].quotes)]
            entry = replace(entries[place], title=profiles[place].title, quote=max(ranked)[1] if ranked else None)
            quoted[place] = entry if ranked else replace(entry, ticked=False, sure=False, reason=Placed.NO_QUOTE())
    return quoted
