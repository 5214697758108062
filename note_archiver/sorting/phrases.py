"""The phrases that a note puts forward in its name, title, tags and links."""

import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from note_archiver.sorting.collection import Collection
from note_archiver.sorting.features import Rows
from note_archiver.sorting.profile import telling_name
from note_archiver.sorting.words import HAN, HAN_RUN, stop_words, term_id, terms

Phrases = dict[tuple[str, ...], tuple[str, bool]]  # by its terms: each phrase, and whether it is a tag or a link

TOKEN = re.compile(rf"[{HAN}]+|[^\W\d_{HAN}](?:[^\W_{HAN}]|\.js\b|\+\+)*|[^\s-]")
KOREAN_PARTICLE = re.compile(r"(?<=[가-힣]{2})(?:에서|으로|이란|하기|[을를은는의와과란])$")
NOUNS = ("n", "vn", "l", "j")  # jieba's tags for nouns begin like this
DATA_FORMATS = {"xml", "json", "yaml", "toml", "ini", "properties", "csv", "diff", "markdown", "md", "html", "math"}


def phrases(collection: Collection, row: int) -> Phrases:
    profile = collection.profiles[row]
    titles = [telling_name(collection.notes[row].path), profile.title]
    code = [language for language in profile.code_languages if language not in DATA_FORMATS]
    return _phrases((*(titles if any(titles) else profile.quotes[:2]), *code), tuple(profile.labels), profile.language)


def keywords(collection: Collection, rows: Rows) -> tuple[str, ...]:
    """A few words of the titles that are typical of these notes."""
    typical = np.asarray(collection.points.words[rows].sum(axis=0)).ravel()
    found = {key[0]: text for row in rows[:20] for key, (text, _) in phrases(collection, row).items() if len(key) == 1}
    weights = typical[collection.lexicon.columns(list(map(term_id, found)))]
    return tuple(text for _, text in sorted(zip(-weights, found.values(), strict=True))[:4])


@lru_cache(maxsize=5000)
def _phrases(titles: tuple[str, ...], labels: tuple[str, ...], language: str) -> Phrases:
    found = [(phrase, False) for title in titles for phrase in _noun_phrases(title, language)]
    parts = [re.sub(r"[\W_]+", " ", part).strip() for label in labels for part in label.split("/")]
    found += [(part, True) for part in parts if len(part.split()) <= 3]
    return {key: (text, is_label) for text, is_label in found if (key := tuple(terms(text, language)))}


def _noun_phrases(title: str, language: str) -> Iterator[str]:
    """Words and pairs of words, unbroken by a stop word or a mark."""
    previous = ""
    for word in _words(title):
        if len(word) < 2 or word.lower() in stop_words(language):
            previous = ""
            continue
        yield word
        if previous and bool(HAN_RUN.match(previous)) == bool(HAN_RUN.match(word)):
            yield previous + ("" if HAN_RUN.match(word) else " ") + word
        previous = word


def _words(title: str) -> Iterator[str]:
    for token in TOKEN.findall(title):
        if HAN_RUN.match(token):
            import rjieba

            yield from (word if tag.startswith(NOUNS) else "" for word, tag in rjieba.tag(token))
        else:
            yield KOREAN_PARTICLE.sub("", token)
