"""Dates as people and their apps write them, in a property or a file's name."""

import re
from contextlib import suppress
from datetime import date

from note_archiver.notes.names import HASH, folded, stem

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = r"""(?<![a-z]) (?P<month> jan(?:uary)? | feb(?:ruary)? | mar(?:ch)? | apr(?:il)? | may | june? | july?
    | aug(?:ust)? | sep(?:t|tember)? | oct(?:ober)? | nov(?:ember)? | dec(?:ember)? ) \.?"""
YEAR = r"(?<!\d) (?P<year> (?:19|20)\d\d )"
DAY = r"(?<!\d) (?P<day> \d\d? ) (?: st | nd | rd | th )?"
FORMS = [
    re.compile(form, re.VERBOSE)
    for form in (
        rf"{YEAR} [-_./年] (?P<month>\d\d?) [-_./月] (?P<day>\d\d?) (?!\d)",  # 2024-03-15, 2024年3月15日
        rf"{YEAR} (?P<month>\d\d) (?P<day>\d\d) (?:\d{{4}}|\d{{6}})? (?!\d)",  # 20240315, and Zettelkasten ids
        rf"{MONTH} [ _-] {DAY} ,? [ _-] {YEAR} (?!\d)",  # March 15, 2024
        rf"{DAY} \.? [ _-] {MONTH} ,? [ _-] {YEAR} (?!\d)",  # 15 Mar 2024
        rf"(?<!\d) (?P<day>\d\d?) \. (?P<month>\d\d?) \. {YEAR} (?!\d)",  # 15.03.2024
    )
]
SLASHED = re.compile(r"(\d\d?)/(\d\d?)/((?:19|20)\d\d)")
TIMESTAMP = re.compile(r"(1\d{9})(?:\d{3}){0,2}")  # in seconds, or thousandths or millionths of one


def date_in_value(value: str) -> date | None:
    if timestamp := TIMESTAMP.fullmatch(value):
        return date.fromtimestamp(int(timestamp[1]))
    if slashed := SLASHED.match(value):
        first, second, year = map(int, slashed.groups())
        readings = {_date(year, first, second), _date(year, second, first)}
        valid = [reading for reading in readings if reading]
        return valid[0] if len(valid) == 1 else None  # 03/04/2024 may be March or April
    return _first_date(folded(value))


def date_in_name(path: str) -> date | None:
    return _first_date(HASH.sub(" ", folded(stem(path))))


def _first_date(text: str) -> date | None:
    for form in FORMS:
        for found in form.finditer(text):
            month = found["month"]
            number = int(month) if month.isdigit() else MONTHS.index(month[:3]) + 1
            if day := _date(int(found["year"]), number, int(found["day"])):
                return day
    return None


def _date(year: int, month: int, day: int) -> date | None:
    with suppress(ValueError):
        return date(year, month, day)
    return None
