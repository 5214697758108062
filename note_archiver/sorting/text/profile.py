"""All that the engine needs to know about one note. It depends on that note alone, so it is cached."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from math import log2

import numpy as np
from numpy.typing import NDArray

from note_archiver.notes.names import folded, says_nothing, stem, suffix
from note_archiver.notes.note import Note
from note_archiver.notes.outline import Outline, outline, plain
from note_archiver.notes.secrets import HIDDEN, mask
from note_archiver.sorting.text.passages import quotable
from note_archiver.sorting.text.phrases import Phrases, phrases
from note_archiver.sorting.text.words import HAN_RUN, language_of, term_id, terms

LEAD_TERMS = 30
OPENING = 600  # characters
COMMAND = re.compile(r"(?:^\$ (?:sudo )?|(?<=\s)`)([a-z][a-z0-9]+)(?= [a-z-])", re.MULTILINE)  # a tool, such as tmux
CODE_ALIASES = {
    "js": "javascript", "jsx": "javascript", "ts": "typescript", "tsx": "typescript", "py": "python", "rb": "ruby",
    "sh": "bash", "shell": "bash", "zsh": "bash", "console": "bash", "yml": "yaml", "go": "golang", "rs": "rust",
    "cpp": "c++", "kt": "kotlin", "text": "", "txt": "", "plaintext": "", "mermaid": "", "dataview": "",
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Profile:
    title: str
    language: str
    phrases: Phrases
    opening: str  # what the encoder reads
    quotes: list[str]
    quote_ids: list[list[int]]
    ids: NDArray[np.uint32]
    weights: NDArray[np.float32]

    def pack(self) -> bytes:
        words = [self.title, self.language, self.phrases, self.opening, self.quotes, self.quote_ids]
        return json.dumps(words).encode() + b"\n" + self.ids.tobytes() + self.weights.tobytes()

    @classmethod
    def unpack(cls, data: bytes) -> "Profile":
        words, _, numbers = data.partition(b"\n")
        half = len(numbers) // 2
        ids, weights = np.frombuffer(numbers[:half], np.uint32), np.frombuffer(numbers[half:], np.float32)
        return cls(*json.loads(words), ids, weights)  # type: ignore[call-arg]


def telling_name(path: str) -> str:
    return "" if says_nothing(path) else re.sub(r"[0-9a-f]{32}|[_-]+", " ", stem(path)).strip()


def profile(note: Note) -> Profile:
    text = note.masked.replace(HIDDEN, "\n")
    parts = outline(text, org=suffix(note.path) == ".org")
    name = telling_name(note.path)
    name = name if mask(name) == name else ""
    language = language_of(f"{parts.title} {name} {parts.prose[:1500]}")
    code_languages = sorted({CODE_ALIASES.get(found, found) for found in parts.code_languages} - {""})
    links = [found for link in parts.links if (found := telling_name(_linked_file(link)))]
    weights = _weigh(parts, name, links, code_languages, language, note.path)
    quotes = quotable(note.masked)
    title = parts.title[:120]
    titles = [text for text in (name, title) if text] or quotes[:2]
    labels = list(dict.fromkeys(parts.tags + links[:8] + COMMAND.findall(text)[:8]))
    return Profile(
        title=title,
        language=language,
        phrases=phrases(titles, labels, code_languages, language),
        opening=f"{parts.title or name}. {plain(parts.prose[: 2 * OPENING], 2 * OPENING)[:OPENING]}",
        quotes=quotes,
        quote_ids=[sorted(set(map(term_id, terms(quote, language)))) for quote in quotes],
        ids=np.fromiter(map(term_id, weights), np.uint32, len(weights)),
        weights=np.fromiter(weights.values(), np.float32, len(weights)),
    )


def _linked_file(link: str) -> str:
    return link if "." in link[-5:] else f"{link}.md"


def _weigh(
    parts: Outline, name: str, links: list[str], code_languages: list[str], language: str, path: str
) -> dict[str, float]:
    """Repeats count less and less. What the writer chose to set apart counts extra."""
    body, title = terms(parts.prose, language), dict.fromkeys(terms(f"{parts.title} {name}", language))
    counts = Counter(body + terms(" ".join(parts.headings + parts.urls), language) + 2 * list(title))
    code = Counter(terms(parts.code, language))
    repeats = {**counts, **{term: counts.get(term, 0) + count / 2 for term, count in code.items()}}
    weights = {term: log2(1 + count) for term, count in repeats.items()}

    han = [term for term in title if HAN_RUN.match(term)]
    pages = [stem(_linked_file(link)) for link in parts.links] + [stem(path), parts.title]
    extras = [
        (0.4, body[:LEAD_TERMS]),
        (4.0, terms(" ".join(code_languages))),
        (4.0, terms(" ".join(parts.tags), language)),
        (1.0, terms(" ".join(links), language)),
        (1.5, [f"[[{folded(page)}" for page in pages if page]),  # joins a link to the note that it points at
        (1.0, [f"字{char}" for term in han for char in term]),
        (2.0, [f"尾{term[-1]}" for term in han]),  # a Chinese noun ends with its kind: 鸡汤 and 鱼汤 are both 汤
    ]
    for extra, chosen in extras:
        for term in dict.fromkeys(chosen):
            weights[term] = weights.get(term, 0) + extra
    return weights
