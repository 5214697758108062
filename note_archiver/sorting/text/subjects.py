"""A vocabulary of ordinary folder names, each with the words that hint at it (`subjects.txt`).

It names topics, and it joins notes that share a subject but no word, or no language.
"""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

import numpy as np
from scipy import sparse

from note_archiver.notes.names import bare_name
from note_archiver.sorting.text.words import HAN_RUN, TRADITIONAL, simplified, term_id, terms, traditional

LANGUAGES = ("en", "zh", "de", "es", "fr", "ja", "ko", "ru")


@dataclass(frozen=True, eq=False)
class Subject:
    index: int
    names: dict[str, str]
    broader: str  # the English name, or ''
    cues: list[str]

    @cached_property
    def is_product(self) -> bool:
        return len(set(self.names.values())) <= 2

    @cached_property
    def key(self) -> str:
        """The terms of its English name."""
        return " ".join(terms(self.names["en"]))

    def name_in(self, language: str) -> str | None:
        if language == "zh-Hant":
            return traditional(self.names["zh"])
        return self.names.get(language) or (self.names["en"] if self.is_product else None)


@cache
def subjects() -> list[Subject]:
    found = []
    for index, block in enumerate(files(__package__).joinpath("subjects.txt").read_text("utf-8").strip().split("\n\n")):
        heading, *cue_lines = block.splitlines()
        names, _, broader = heading.partition(" < ")
        cues = [cue for line in cue_lines for cue in line.split()[1:]]
        found.append(Subject(index, dict(zip(LANGUAGES, names.split(" | "), strict=True)), broader, cues))
    return found


@cache
def _by_name() -> dict[str, Subject]:
    return {bare_name(name).removesuffix("s"): s for s in reversed(subjects()) for name in s.names.values()}


@cache
def subject_named(name: str) -> Subject | None:
    name = bare_name(name).removesuffix("s")
    if name not in _by_name() and TRADITIONAL.search(name):
        name = simplified(name)
    return _by_name().get(name)


@cache
def families() -> sparse.csr_matrix:
    """1 where the row's subject is the column's, or a narrower kind of it."""
    members = np.eye(len(subjects()), dtype=np.float32)
    for subject in subjects():
        if broader := subject_named(subject.broader):
            members[subject.index, broader.index] = 1
    return sparse.csr_matrix(members)


@cache
def cue_weights() -> list[tuple[int, int, float]]:
    """(term id, subject, weight). A cue that several subjects share says less about each."""
    pairs = {(term_id(term), subject.index) for subject in subjects() for term in _cue_terms(subject)}
    shared = Counter(term for term, _ in pairs)
    return [(term, subject, 1 / math.sqrt(shared[term])) for term, subject in sorted(pairs)]


def _cue_terms(subject: Subject) -> list[str]:
    words = [*subject.cues, *subject.names.values()]
    found = [word for word in words if HAN_RUN.search(word)]
    found += terms(" ".join(cue for cue in subject.cues if not HAN_RUN.search(cue)))
    for name in set(subject.names.values()).difference(found):
        stems = terms(name)
        if len(stems) == 1 and len(name) - len(stems[0]) <= 2:  # not every "account" is Accounting
            found += stems
    return found
