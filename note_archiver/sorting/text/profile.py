"""All that the engine needs to know about one note. It depends on that note alone, so it is kept in the index."""

import json
import re
from collections import Counter
from math import log2
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from note_archiver.notes.names import folded, says_nothing, stem, suffix
from note_archiver.notes.note import Note
from note_archiver.notes.outline import Outline, outline, plain
from note_archiver.notes.secrets import HIDDEN, mask
from note_archiver.sorting import tuning
from note_archiver.sorting.text.passages import quotable
from note_archiver.sorting.text.phrases import Phrases, phrases
from note_archiver.sorting.text.words import HAN_RUN, language_of, term_id, terms

COMMAND = re.compile(r"(?:^\$ (?:sudo )?|(?<=\s)`)([a-z][a-z0-9]+)(?= [a-z-])", re.MULTILINE)  # a tool, such as tmux
HAS_EXTENSION = re.compile(r"\.\w{1,4}$")
CODE_ALIASES = {
    "js": "javascript", "jsx": "javascript", "ts": "typescript", "tsx": "typescript", "py": "python", "rb": "ruby",
    "sh": "bash", "shell": "bash", "zsh": "bash", "console": "bash", "yml": "yaml", "go": "golang", "rs": "rust",
    "cpp": "c++", "kt": "kotlin", "text": "", "txt": "", "plaintext": "", "mermaid": "", "dataview": "",
}  # fmt: skip


class Wording(NamedTuple):
    title: str
    phrases: Phrases
    opening: str  # what the encoder reads
    quotes: list[str]
    quote_ids: list[list[int]]  # the terms of each quote


class Profile:
    """A view of its packed form. Unpacked, the wording of every note would fill the memory, and few are needed."""

    def __init__(self, packed: bytes) -> None:
        language, self._wording, numbers = packed.split(b"\n", 2)
        count = len(numbers) // 8
        self.language = language.decode()
        self.ids: NDArray[np.uint32] = np.frombuffer(numbers, np.uint32, count)  # the terms of the note
        self.weights: NDArray[np.float32] = np.frombuffer(numbers, np.float32, offset=4 * count)

    @property
    def wording(self) -> Wording:
        return Wording(*json.loads(self._wording))

    @property
    def phrases(self) -> Phrases:
        return self.wording.phrases


def profile(note: Note) -> bytes:
    """Packed. Made from the masked text alone, so that no secret is quoted, made a name or cached."""
    text = note.masked.replace(HIDDEN, "\n")
    parts = outline(text, org=suffix(note.path) == ".org")
    name = _name_as_words(note.path)
    if mask(name) != name:
        name = ""
    head = parts.prose[: tuning.HEAD_CHARACTERS]
    language = language_of(f"{parts.title} {name} {head}")
    code_languages = sorted({CODE_ALIASES.get(found, found) for found in parts.code_languages} - {""})
    linked = list(filter(None, (_name_as_words(_linked_file(link)) for link in parts.links)))

    weights = _term_weights(parts, name, language)
    _add(weights, terms(" ".join(code_languages)) + terms(" ".join(parts.tags), language), tuning.LABEL_WEIGHT)
    _add(weights, terms(" ".join(linked), language), 1)
    # One term for each page joins a link to the note that it points at.
    pages = [*(stem(_linked_file(link)) for link in parts.links), stem(note.path), parts.title]
    _add(weights, [f"[[{folded(page)}" for page in pages if page], tuning.PAGE_WEIGHT)

    quotes = quotable(note.masked)
    title = parts.title[: tuning.QUOTE_BYTES]
    titles = list(filter(None, [name, title])) or quotes[:2]
    labels = parts.tags + linked[: tuning.LABELS_OF_A_KIND] + COMMAND.findall(text)[: tuning.LABELS_OF_A_KIND]
    wording = Wording(
        title=title,
        phrases=phrases(titles, list(dict.fromkeys(labels)), code_languages, language),
        opening=f"{parts.title or name}. {plain(head, len(head))[: tuning.HEAD_CHARACTERS // 2]}",
        quotes=quotes,
        quote_ids=[sorted(set(map(term_id, terms(quote, language)))) for quote in quotes],
    )
    ids = np.fromiter(map(term_id, weights), np.uint32, len(weights))
    values = np.fromiter(weights.values(), np.float32, len(weights))
    return b"\n".join([language.encode(), json.dumps(wording).encode(), ids.tobytes() + values.tobytes()])


def _name_as_words(path: str) -> str:
    if says_nothing(path):
        return ""
    return re.sub(r"[0-9a-f]{32}|[_-]+", " ", stem(path)).strip()


def _linked_file(link: str) -> str:
    return link if HAS_EXTENSION.search(link) else f"{link}.md"


def _term_weights(parts: Outline, name: str, language: str) -> dict[str, float]:
    """Repeats count less and less. A word of the title counts twice, and one in code half."""
    title = list(dict.fromkeys(terms(f"{parts.title} {name}", language)))
    prose = terms(parts.prose, language)
    headings = terms(" ".join(parts.headings + parts.urls), language)
    counts: dict[str, float] = dict(Counter(prose + headings + title + title))
    for term, count in Counter(terms(parts.code, language)).items():
        counts[term] = counts.get(term, 0) + count / 2
    weights = {term: log2(1 + count) for term, count in counts.items()}
    _add(weights, prose[: tuning.LEAD_TERMS], tuning.LEAD_WEIGHT)

    chinese = [term for term in title if HAN_RUN.match(term)]
    _add(weights, [f"字{character}" for term in chinese for character in term], 1)
    # A Chinese noun ends with its kind: 鸡汤 and 鱼汤 are both 汤.
    _add(weights, [f"尾{term[-1]}" for term in chinese], 2)
    return weights


def _add(weights: dict[str, float], chosen: list[str], extra: float) -> None:
    for term in dict.fromkeys(chosen):
        weights[term] = weights.get(term, 0) + extra
