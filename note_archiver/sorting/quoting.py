"""Of a note's quotable passages, the one that shows why it goes where it does."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from note_archiver.plan.model import Entry
from note_archiver.reasons.sorting import Placed
from note_archiver.sorting import tuning
from note_archiver.sorting.vectors.arrays import Rows, column_sums, even_sample
from note_archiver.sorting.vectors.collection import Collection


def with_quotes(
    collection: Collection, entries: list[Entry], rows: Rows, members: Mapping[str | None, Sequence[int]]
) -> list[Entry]:
    """Give the entries of these `rows` their titles, and the passages most like the `members` of their folders."""
    places_by_folder = defaultdict(list)
    for place, entry in enumerate(entries):
        places_by_folder[entry.folder].append(place)
    quoted = list(entries)
    for folder, places in places_by_folder.items():
        typical = even_sample(np.array(members.get(folder) or rows[places]), tuning.PROBE_NOTES)
        term_weights = column_sums(collection.vectors.words[typical])
        wordings = [collection.profiles[row].wording for row in rows[places]]

        # All the folder's passages are weighed in one step, since a step for each would be slow.
        passages = [ids for wording in wordings for ids in wording.quote_ids]
        columns = collection.vocabulary.columns([term for ids in passages for term in ids])
        passage_of_term = np.repeat(np.arange(len(passages)), [len(ids) for ids in passages])
        weights = iter(np.bincount(passage_of_term, term_weights[columns], len(passages)).tolist())
        for place, wording in zip(places, wordings, strict=True):
            ranked = [(next(weights) * tuning.LATER_QUOTE**order, quote) for order, quote in enumerate(wording.quotes)]
            quoted[place] = _quoted(entries[place], wording.title, ranked)
    return quoted


def _quoted(entry: Entry, title: str, ranked: list[tuple[float, str]]) -> Entry:
    if not ranked and entry.by == "rule" and any(each.words for each in entry.evidence):
        return replace(entry, title=title)
    if not ranked:
        return replace(entry, title=title, quote=None, ticked=False, sure=False, reason=Placed.NO_QUOTE())
    _, quote = max(ranked)
    return replace(entry, title=title, quote=quote)
