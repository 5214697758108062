"""Of a note's quotable passages, the one that shows why it goes where it does."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from note_archiver.plan.model import Entry
from note_archiver.reasons.sorting import Placed
from note_archiver.sorting import tuning
from note_archiver.sorting.text.profile import Profile
from note_archiver.sorting.vectors.arrays import Rows, column_sums
from note_archiver.sorting.vectors.collection import Collection
from note_archiver.sorting.vectors.similarity import Vectors


def with_quotes(
    collection: Collection, filed: Rows, entries: list[Entry], profiles: Sequence[Profile], vectors: Vectors
) -> list[Entry]:
    """Give each entry its title, and the passage that has most in common with its folder."""
    places_by_folder = defaultdict(list)
    for place, entry in enumerate(entries):
        places_by_folder[entry.folder].append(place)
    folders = collection.folders[filed]
    quoted = list(entries)
    for folder, places in places_by_folder.items():
        already_there = filed[folders == folder][: tuning.PROBE_NOTES]
        term_weights = column_sums(vectors.words[places]) + column_sums(collection.vectors.words[already_there])

        # All the folder's passages are weighed in one step, since a step for each would be slow.
        passages = [ids for place in places for ids in profiles[place].quote_ids]
        columns = collection.vocabulary.columns([term for ids in passages for term in ids])
        passage_of_term = np.repeat(np.arange(len(passages)), [len(ids) for ids in passages])
        weights = iter(np.bincount(passage_of_term, term_weights[columns], len(passages)).tolist())
        for place in places:
            quotes = enumerate(profiles[place].quotes)
            ranked = [(next(weights) * tuning.LATER_QUOTE**order, quote) for order, quote in quotes]
            quoted[place] = _quoted(entries[place], profiles[place].title, ranked)
    return quoted


def _quoted(entry: Entry, title: str, ranked: list[tuple[float, str]]) -> Entry:
    if not ranked:
        return replace(entry, title=title, quote=None, ticked=False, sure=False, reason=Placed.NO_QUOTE())
    _, quote = max(ranked)
    return replace(entry, title=title, quote=quote)
