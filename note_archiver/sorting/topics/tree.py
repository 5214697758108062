"""From a pile of notes to named folders."""

import re
from dataclasses import dataclass, field

import numpy as np

from note_archiver.notes.names import top_level
from note_archiver.sorting.naming.candidates import Name
from note_archiver.sorting.naming.namer import Namer
from note_archiver.sorting.text.subjects import subject_named
from note_archiver.sorting.topics.clusters import SMALL, cluster
from note_archiver.sorting.vectors.arrays import Rows
from note_archiver.sorting.vectors.collection import Collection

SPLIT_FROM = 24  # a topic this large may be several, or have subfolders
MIN_SUBFOLDER = 6
SUBFOLDER_NAME, CLEAR_NAME, GOOD_NAME, WEAK_NAME, FAIR_NAME = 0.58, 0.6, 0.55, 0.4, 0.3
LEANING, MUCH_SMALLER = 0.25, 0.67


@dataclass
class Topic:
    rows: Rows
    names: list[Name]
    parts: list["Topic"] = field(default_factory=list)

    @property
    def name(self) -> Name:
        return self.names[0] if self.names else Name("", 0.0)


@dataclass(frozen=True)
class Seat:
    """Where a note sits among the new folders."""

    folder: str
    confidence: float
    runner_up: str | None
    similar: Rows


def find_topics(collection: Collection, rows: Rows, among: Rows) -> dict[int, Seat]:
    """A seat for each of these notes that belongs with others. Names set them apart from the rest of `among`."""
    found, namer = cluster(collection.vectors.take(rows)), Namer(collection, among)
    topics = [Topic(group, namer.names(group)) for group in _groups(rows, found.labels) if len(group) > 1]
    splitter, smallest = Splitter(collection), max(MIN_SUBFOLDER, len(rows) // 120)
    topics = _merge_twins([part for topic in topics for part in splitter.unmixed(topic, namer, smallest)])
    near = dict(zip(rows.tolist(), rows[found.neighbours], strict=True))
    topics = _gather(topics, namer, len(rows))
    topics = _nest(topics, near) if len(rows) > SMALL else topics
    for topic in topics:
        if topic.name.score < WEAK_NAME and (double := namer.double_name(topic.rows, topic.names)):
            topic.names.insert(0, double)

    home: dict[int, str] = {}
    for topic in topics:
        home |= dict.fromkeys(topic.rows.tolist(), topic.name.text)
        for part in topic.parts or splitter.subfolders(topic, topics):
            home |= dict.fromkeys(part.rows.tolist(), f"{topic.name.text}/{part.name.text}")
    return _seats(collection, topics, home, near)


def _groups(rows: Rows, labels: Rows) -> list[Rows]:
    return [rows[labels == label] for label in np.unique(labels)]


class Splitter:
    """Looks for topics within a topic."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._split: dict[bytes, list[Rows]] = {}

    def unmixed(self, topic: Topic, namer: Namer, smallest: int) -> list[Topic]:
        """Small subjects get lumped together in a large pile. The sign is that only the parts can be named."""
        if topic.name.score >= CLEAR_NAME or len(topic.rows) < SPLIT_FROM:
            return [topic]
        parts = _merge_twins(self._parts(topic, namer))
        bar = max(GOOD_NAME, topic.name.score + 0.1)
        apart = [p for p in parts if len(p.rows) >= smallest and p.name.score >= bar and p.name.key != topic.name.key]
        rest = np.setdiff1d(topic.rows, _union(apart)) if apart else topic.rows
        if not apart or 0 < len(rest) < 3:
            return [topic]
        if len(rest):  # what remains keeps the old name unless it has a better one
            apart.append(max(Topic(rest, namer.names(rest)), Topic(rest, topic.names), key=lambda t: t.name.score))
        return apart

    def subfolders(self, topic: Topic, topics: list[Topic]) -> list[Topic]:
        if len(topic.rows) < 2 * SPLIT_FROM:
            return []
        taken = {other.name.key for other in topics}
        taken |= {name.key for name in topic.names if name.score > 0.6 * topic.name.score}
        taken |= {Name(other.name.subject.broader, 0).key for other in topics if other.name.subject}
        parts = [
            Topic(part.rows, [name for name in part.names if name.key not in taken and not name.is_plain_word])
            for part in self._parts(topic, Namer(self._collection, topic.rows))
        ]
        distinct = _merge_twins([part for part in parts if part.name.score >= SUBFOLDER_NAME])
        return distinct if len(distinct) > 1 else []

    def _parts(self, topic: Topic, namer: Namer) -> list[Topic]:
        if (key := topic.rows.tobytes()) not in self._split:
            self._split[key] = _groups(topic.rows, cluster(self._collection.vectors.take(topic.rows), runs=2).labels)
        return [Topic(rows, namer.names(rows, WEAK_NAME)) for rows in self._split[key] if len(rows) >= MIN_SUBFOLDER]


def _merge_twins(topics: list[Topic]) -> list[Topic]:
    """Groups that ask for the same name are one folder, unless it fits one far less and another would do."""
    twins: dict[str, list[Topic]] = {}
    for topic in sorted((topic for topic in topics if topic.names), key=lambda topic: -topic.name.score):
        first, names = twins.get(topic.name.key), topic.names
        if (
            first
            and topic.name.score < 0.6 * first[0].name.score
            and names[1:]
            and names[1].score > 0.8 * names[0].score
        ):
            topic = Topic(topic.rows, names[1:])
        twins.setdefault(topic.name.key, []).append(topic)
    return [Topic(_union(group), group[0].names) for group in twins.values()]


def _gather(topics: list[Topic], namer: Namer, total: int) -> list[Topic]:
    """Put Optics and Mechanics under Physics, unless Physics would be half of the pile."""
    families: dict[str, list[Topic]] = {}
    for topic in topics:
        families.setdefault(_family(topic), []).append(topic)
    gathered = []
    for broad, family in families.items():
        rows = _union(family)
        names = namer.names(rows) if len(family) > 1 and len(rows) < total / 2 else []
        names = [name for name in names if name.subject is subject_named(broad) and name.score >= CLEAR_NAME]
        parts = [t for t in family if names and t.name.key != names[0].key and t.name.score >= FAIR_NAME]
        gathered += [Topic(rows, names, parts)] if names else family
    return gathered


def _nest(topics: list[Topic], near: dict[int, Rows]) -> list[Topic]:
    """A small topic whose notes lean on a large one is a corner of it, as Toyota is of Cars."""
    kept: list[Topic] = []
    for topic in sorted(topics, key=lambda topic: -len(topic.rows)):
        neighbours = np.concatenate([near[row] for row in topic.rows.tolist()])
        leaning = [np.isin(neighbours, other.rows).mean() for other in kept]
        host = kept[int(np.argmax(leaning))] if max(leaning, default=0) >= LEANING else None
        stands_alone = topic.parts or (topic.name.subject and topic.name.score >= CLEAR_NAME)
        if host is None or stands_alone or len(topic.rows) > MUCH_SMALLER * len(host.rows):
            kept.append(topic)
        else:
            host.rows = _union([host, topic])
            host.parts += [topic] * (len(topic.rows) >= MIN_SUBFOLDER and topic.name.score >= GOOD_NAME)
    return kept


def _family(topic: Topic) -> str:
    """The broad subject that a topic could go under. People keep a product such as Git at the top."""
    subject = next((name.subject for name in topic.names if name.subject and name.score >= FAIR_NAME), None)
    is_brand = re.search(r"[A-Za-z][A-Z]", topic.name.text)  # JPA, ActiveRecord
    return (
        topic.name.key if subject is None or subject.is_product or is_brand else subject.broader or subject.names["en"]
    )


def _union(topics: list[Topic]) -> Rows:
    return np.sort(np.concatenate([topic.rows for topic in topics]))


def _seats(collection: Collection, topics: list[Topic], home: dict[int, str], near: dict[int, Rows]) -> dict[int, Seat]:
    seats = {}
    for topic in topics:
        points = collection.points.take(topic.rows)
        belonging = (len(points) * points.towards(points) - points.own_likeness()) / (len(points) - 1)
        belonging /= max(float(np.median(belonging)), 0.02)
        for row, closeness in zip(topic.rows.tolist(), belonging.tolist(), strict=True):
            others = [top_level(home[other]) for other in near[row].tolist() if other in home]
            rivals = [folder for folder in others if folder != topic.name.text]
            support = 1 - len(rivals) / max(len(others), 1)
            confidence = min(0.35 + 0.6 * support, 1.25 * max(closeness, 0), 3.5 * topic.name.score)
            seats[row] = Seat(home[row], confidence, max(rivals, key=rivals.count, default=None), near[row][:3])
    return seats
