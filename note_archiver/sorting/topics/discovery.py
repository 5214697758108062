"""New folders for the loose notes that fit none of the given ones."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from note_archiver.notes.names import FolderSpellings, base, folded, parent, top_level
from note_archiver.plan.model import Proposal
from note_archiver.sorting import tuning
from note_archiver.sorting.filing.loose import LooseNotes
from note_archiver.sorting.text.subjects import subject_named
from note_archiver.sorting.text.words import terms
from note_archiver.sorting.topics.graph import NeighbourGraph
from note_archiver.sorting.topics.tree import find_topics
from note_archiver.sorting.vectors.arrays import Rows, even_sample


def discover(loose: LooseNotes, guesses: Mapping[int, str | None], given: Sequence[str]) -> dict[str, Proposal]:
    """`guesses` has, by place, each unplaced note and the best of the `given` folders for it."""
    if len(guesses) < (tuning.MIN_NEW_FOLDER if given else tuning.MIN_PILE):
        return {}
    places = np.array(sorted(guesses))
    rows = loose.rows[places]
    collection = loose.collection
    graph = loose.graph if len(rows) == len(loose.rows) else NeighbourGraph(collection.features.take(rows))
    everything = np.sort(np.concatenate([loose.rows[: len(loose)], loose.filed]))
    found = find_topics(collection, rows, graph, among=everything)

    members = defaultdict(list)
    for place, row in zip(places.tolist(), rows.tolist(), strict=True):
        if row in found:
            members[top_level(found[row].folder)].append(place)
    placed = np.setdiff1d(everything, rows)
    spellings = FolderSpellings(given)
    proposals = {}
    for topic, group in sorted(members.items()):
        if given and not _deserves_a_folder(loose, loose.rows[group], placed):
            continue
        top = _existing_name(topic, given, {guesses[place] or "" for place in group})
        for place in group:
            folder, confidence = found[loose.rows[place]]
            if confidence >= tuning.TICK_CONFIDENCE or not guesses[place]:
                proposals[loose.paths[place]] = Proposal(spellings.of(top + folder.removeprefix(topic)), confidence)
    return proposals


def _deserves_a_folder(loose: LooseNotes, rows: Rows, placed: Rows) -> bool:
    """Several notes that are much more like one another than like any note that has a folder."""
    if len(rows) < tuning.MIN_NEW_FOLDER:
        return False
    vectors = loose.collection.vectors
    group = vectors.take(even_sample(rows, tuning.SAMPLE_NOTES))
    _, to_group = group.nearest(group, tuning.MIN_NEW_FOLDER)
    together = to_group[:, 1:].mean()
    elsewhere = 0.0
    if len(placed):
        _, to_placed = group.nearest(vectors.take(even_sample(placed, tuning.SAMPLE_NOTES)), tuning.MIN_NEW_FOLDER - 1)
        elsewhere = to_placed.mean()
    return bool(together > tuning.MIN_COHESION and together > tuning.NEW_FOLDER_LEAD * elsewhere)


def _existing_name(topic: str, given: Sequence[str], guesses: set[str]) -> str:
    """The user's folder for this subject, or one that its notes are like and its name holds: Zod for Zod Schema."""
    if folded(topic) in map(folded, given):
        return topic
    subject = subject_named(topic)
    for folder in given:
        if subject and not parent(folder) and subject_named(folder) is subject:
            return folder
    for folder in sorted(guesses):
        words = set(terms(base(folder)))
        if words and words <= set(terms(topic)):
            return folder
    return topic
