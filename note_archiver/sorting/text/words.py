"""Text to terms, in any script."""

import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import repeat

from note_archiver.sorting import tuning

WORDS_CACHED = 100_000
HAN = "\u3400-\u4dbf\u4e00-\u9fff"
HAN_RUN = re.compile(f"[{HAN}]+")
UNSPACED = re.compile("[\uac00-\ud7a3\u0e00-\u0e7f]{2,}")  # Korean and Thai, compared by pairs of letters
LETTER = "a-zß-öø-ɏ\u0370-\u058f\u05d0-\u06ff\u0900-\u0dff\u1e00-\u1fff\u30a1-\u30fc"
WORD = re.compile(f"[{LETTER}][{LETTER}0-9]*(?:\\+\\+)?")
ASCII_WORD = re.compile(r"[a-z][a-z0-9]*(?:\+\+)?")
SCRIPTS = {
    "ja": re.compile("[\u3041-\u30ff]"),
    "ko": re.compile("[\uac00-\ud7a3]"),
    "zh": re.compile(f"[{HAN}]"),
    "ru": re.compile("[а-яё]{3}"),
    "other": re.compile("[\u0370-\u03ff\u0530-\u0e7f]{3}"),
}
TRADITIONAL = re.compile("[這個們為說來時對會學與於過還進實現發體經開關點應該樣麼資網電機設計書財業]")
SIMPLIFIED = re.compile("[这个们为说来时对会学与于过还进实现发体经开关点应该样么资网电机设计书财业]")
FUNCTION_WORDS = {
    "en": "the and of to is that with for you it this are",
    "de": "der die das und ist nicht ein eine mit von den wird sich auf für",
    "fr": "le les et est une des dans pour pas du avec sur",
    "es": "el los las y es una del por con para como",
    "pt": "os não uma com para são em da dos é",
    "it": "il di che è per non della gli con sono",
    "nl": "het een van niet zijn voor met op dat",
}
# The stop-word lists come from web search, and drop these although notes are often about them.
MEANINGFUL = {
    "ai", "bill", "buy", "c++", "computer", "cv", "fire", "gp", "home", "html", "http", "novel", "research", "room",
    "shell", "system", "test", "tv", "web",
}  # fmt: skip
WEEKDAYS = {"mon", "tue", "tues", "wed", "thu", "thurs", "fri", "sat"}  # or "Wed" would be a wedding


def language_of(text: str) -> str:
    """By its script, or else by its commonest little words."""
    text = text.lower()
    words = Counter((ASCII_WORD if text.isascii() else WORD).findall(text))
    if not text.isascii():
        counts = {language: len(script.findall(text)) for language, script in SCRIPTS.items()}
        language = max(counts, key=counts.__getitem__)
        if counts["ja"] > tuning.MIN_SCRIPT_SHARE * counts["zh"] > 0:  # Japanese has Chinese characters too
            language = "ja"
        if counts[language] > tuning.MIN_SCRIPT_SHARE * words.total():
            is_traditional = language == "zh" and len(TRADITIONAL.findall(text)) > len(SIMPLIFIED.findall(text))
            return "zh-Hant" if is_traditional else language
    hits = {language: sum(map(words.get, common.split(), repeat(0))) for language, common in FUNCTION_WORDS.items()}
    hits["en"] += 1
    return max(hits, key=hits.__getitem__)


def script_of(language: str) -> int:
    """0 for Latin, and a number of its own for each other."""
    return next((number for number, known in enumerate(SCRIPTS, 1) if language.startswith(known)), 0)


def terms(text: str, language: str = "en") -> list[str]:
    """Stems and words, without the ones that every note has."""
    stem = _stemmer(language)
    if text.isascii():
        return list(filter(None, map(stem, ASCII_WORD.findall(text.lower()))))
    text = unicodedata.normalize("NFKC", simplified(text) if language == "zh-Hant" else text).lower()
    found = list(filter(None, map(stem, WORD.findall(text))))
    if runs := HAN_RUN.findall(text):
        skipped = stop_words("zh")
        found += [word for word in _split(runs) if word != " " and word not in skipped]
    return found + [run[i : i + 2] for run in UNSPACED.findall(text) for i in range(len(run) - 1)]


def _split(runs: list[str]) -> list[str]:
    if max(map(len, runs)) <= 2:  # no need to load a dictionary
        return runs
    import rjieba

    return list(rjieba.cut(" ".join(runs)))


def simplified(text: str) -> str:
    """Terms, cues and the word splitter all go by Simplified Chinese."""
    return _converter("t2s")(text)


def traditional(text: str) -> str:
    return _converter("s2twp")(text)


@cache
def _converter(direction: str) -> Callable[[str], str]:
    import opencc

    convert = opencc.OpenCC(direction).convert
    return lambda text: HAN_RUN.sub(lambda run: convert(run[0]), text)


@lru_cache(maxsize=WORDS_CACHED)
def term_id(term: str) -> int:
    """Terms are kept as numbers, which are small and the same in every run."""
    return zlib.crc32(term.encode("utf-8", "replace"))


@cache
def stop_words(language: str) -> frozenset[str]:
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(["en", language[:2]]) - MEANINGFUL | WEEKDAYS)


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    import Stemmer

    # One stemmer for every Latin-script language, so that a name such as Docker is one term in all.
    latin = Stemmer.Stemmer("english")
    cyrillic = Stemmer.Stemmer("russian")
    skipped = stop_words(language)

    @lru_cache(maxsize=WORDS_CACHED)
    def stem(word: str) -> str:
        if word in skipped or not 1 < len(word) < tuning.LONGEST_WORD:
            return ""
        return str((cyrillic if "а" <= word[0] <= "ё" else latin).stemWord(word))

    return stem
