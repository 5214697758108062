"""The phrases that a note puts forward in its name, title, tags and links: its candidates for a folder name."""

import re
from collections.abc import Iterator

from note_archiver.sorting import tuning
from note_archiver.sorting.text.words import HAN, HAN_RUN, simplified, stop_words, terms

Phrases = dict[str, tuple[str, bool]]  # by its terms, joined by spaces: each phrase, and whether it is a label

APART = f"{HAN}\u3041-\u309f"  # Chinese is split by its dictionary, and hiragana is only grammar
TOKEN = re.compile(rf"[{HAN}]+|[^\W\d_{APART}](?:[^\W_{APART}]|\.js\b|\+\+)*|[^\s-]")
KOREAN_PARTICLE = re.compile(r"(?<=[가-힣]{2})(?:에서|으로|이란|하기|[을를은는의와과란])$")
NOUNS = ("n", "vn", "l", "j")  # jieba's tags for nouns begin like this
DATA_FORMATS = {"xml", "json", "yaml", "toml", "ini", "properties", "csv", "diff", "markdown", "md", "html", "math"}


def phrases(titles: list[str], labels: list[str], code_languages: list[str], language: str) -> Phrases:
    """`labels` are tags, linked notes and commands: the user's own words for subjects."""
    titles = titles + [name for name in code_languages if name not in DATA_FORMATS]
    found = [(phrase, False) for title in titles for phrase in _noun_phrases(title, language)]
    parts = [re.sub(r"[\W_]+", " ", part).strip() for label in labels for part in label.split("/")]
    found += [(part, True) for part in parts if len(part.split()) <= tuning.LABEL_WORDS]
    by_key = {" ".join(terms(text, language)): (text, is_label) for text, is_label in dict.fromkeys(found)}
    by_key.pop("", None)
    return by_key


def _noun_phrases(title: str, language: str) -> Iterator[str]:
    """Words and pairs of words, unbroken by a stop word or a mark."""
    previous = ""
    for word in _words(title, language):
        if len(word) < 2 or word.lower() in stop_words(language):
            previous = ""
            continue
        yield word
        is_chinese = bool(HAN_RUN.match(word))
        if previous and bool(HAN_RUN.match(previous)) == is_chinese:
            yield previous + word if is_chinese else f"{previous} {word}"
        previous = word


def _words(title: str, language: str) -> Iterator[str]:
    for token in TOKEN.findall(title):
        if HAN_RUN.match(token):
            import rjieba

            for word, tag in rjieba.tag(simplified(token) if language == "zh-Hant" else token):
                yield token[: len(word)] if tag.startswith(NOUNS) else ""
                token = token[len(word) :]
        else:
            yield KOREAN_PARTICLE.sub("", token)
