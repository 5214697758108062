"""From a pile of notes to named folders."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from note_archiver.notes.names import top_level
from note_archiver.plan.model import Proposal
from note_archiver.sorting import tuning
from note_archiver.sorting.naming.candidates import Name
from note_archiver.sorting.naming.namer import Namer
from note_archiver.sorting.text.subjects import subject_named
from note_archiver.sorting.topics.clusters import cluster
from note_archiver.sorting.topics.graph import NeighbourGraph
from note_archiver.sorting.vectors.arrays import EPSILON, Rows
from note_archiver.sorting.vectors.collection import Collection

BRAND = re.compile(r"[A-Za-z][A-Z]")  # JPA, ActiveRecord


@dataclass
class Topic:
    rows: Rows
    names: list[Name]  # best first
    subtopics: list["Topic"] = field(default_factory=list)

    @property
    def name(self) -> Name:
        return self.names[0]


def find_topics(collection: Collection, rows: Rows, graph: NeighbourGraph, among: Rows) -> dict[int, Proposal]:
    """For each of these notes that belongs with others. Names set them apart from the rest of `among`."""
    namer = Namer(collection, among)
    groups = _groups(rows, cluster(graph), smallest=2)
    topics = _merge_namesakes([Topic(group, namer.names(group)) for group in groups])
    topics = _gather_families(topics, namer, len(rows))

    folders: dict[int, str] = {}
    for topic in topics:
        folders |= dict.fromkeys(topic.rows.tolist(), topic.name.text)
        for subtopic in topic.subtopics or _subtopics(collection, topic, topics):
            folders |= dict.fromkeys(subtopic.rows.tolist(), f"{topic.name.text}/{subtopic.name.text}")
    neighbours = dict(zip(rows.tolist(), rows[graph.neighbours], strict=True))
    return _proposals(collection, topics, folders, neighbours)


def _groups(rows: Rows, labels: Rows, smallest: int) -> list[Rows]:
    groups = (rows[labels == label] for label in np.unique(labels))
    return [group for group in groups if len(group) >= smallest]


def _merge_namesakes(topics: list[Topic]) -> list[Topic]:
    """Groups that ask for the same name are one folder. A group with no name is none."""
    namesakes = defaultdict(list)
    named = [topic for topic in topics if topic.names]
    for topic in sorted(named, key=lambda topic: -topic.name.score):
        namesakes[topic.name.key].append(topic)
    return [Topic(_union(group), group[0].names) for group in namesakes.values()]


def _gather_families(topics: list[Topic], namer: Namer, total: int) -> list[Topic]:
    """Put Optics and Mechanics under Physics, unless Physics would be half of the pile."""
    families = defaultdict(list)
    for topic in topics:
        families[_family(topic)].append(topic)
    gathered = []
    for broad, family in families.items():
        rows = _union(family)
        names = []
        if len(family) > 1 and len(rows) < total / 2:
            names = [name for name in namer.names(rows) if name.subject is subject_named(broad)]
        if names and names[0].score >= tuning.CLEAR_NAME:
            narrower = [topic for topic in family if topic.name.key != names[0].key]
            subtopics = [topic for topic in narrower if topic.name.score >= tuning.FAIR_NAME]
            gathered.append(Topic(rows, names, subtopics))
        else:
            gathered += family
    return gathered


def _family(topic: Topic) -> str:
    """The broad subject that a topic could go under. People keep a product such as Git at the top."""
    fair_subjects = (name.subject for name in topic.names if name.subject and name.score >= tuning.FAIR_NAME)
    subject = next(fair_subjects, None)
    if subject is None or subject.is_product or BRAND.search(topic.name.text):
        return topic.name.key
    return subject.broader or subject.names["en"]


def _subtopics(collection: Collection, topic: Topic, topics: list[Topic]) -> list[Topic]:
    """A large topic gets subfolders, if at least two of its parts have clear names of their own."""
    if len(topic.rows) < tuning.SUBFOLDERS_FROM:
        return []
    taken = {other.name.key for other in topics}
    taken |= {Name(other.name.subject.broader, 0).key for other in topics if other.name.subject}
    taken |= {name.key for name in topic.names if name.score > tuning.CLEAR_NAME * topic.name.score}

    labels = cluster(NeighbourGraph(collection.features.take(topic.rows)))
    namer = Namer(collection, topic.rows)
    parts = []
    for rows in _groups(topic.rows, labels, tuning.MIN_SUBFOLDER):
        names = [name for name in namer.names(rows, tuning.FAIR_NAME) if name.key not in taken]
        names = [name for name in names if not name.is_plain_word]
        if names and names[0].score >= tuning.CLEAR_NAME:
            parts.append(Topic(rows, names))
    parts = _merge_namesakes(parts)
    return parts if len(parts) > 1 else []


def _union(topics: list[Topic]) -> Rows:
    return np.sort(np.concatenate([topic.rows for topic in topics]))


def _proposals(
    collection: Collection, topics: list[Topic], folders: dict[int, str], neighbours: dict[int, Rows]
) -> dict[int, Proposal]:
    """A note's place is as doubtful as the weakest of three signs, each of which is 1 when all is well."""
    proposals = {}
    for topic in topics:
        name_quality = topic.name.score / tuning.FAIR_NAME
        cohesion = collection.vectors.take(topic.rows).cohesion()
        typicality = np.maximum(cohesion, 0) / max(float(np.median(cohesion)), EPSILON)
        for row, typical in zip(topic.rows.tolist(), typicality.tolist(), strict=True):
            nearby = [top_level(folders[other]) for other in neighbours[row].tolist() if other in folders]
            rivals = [folder for folder in nearby if folder != topic.name.text]
            agreement = 1 - tuning.RIVAL_PENALTY * len(rivals) / max(len(nearby), 1)
            confidence = min(agreement, typical, name_quality)
            proposals[row] = Proposal(folders[row], float(confidence))
    return proposals
