"""Whether a note meets the conditions of a rule. Where the note lies is for `rulebook` to judge."""

from fnmatch import fnmatchcase
from unicodedata import normalize

from note_archiver.archiving.catalogue import Record
from note_archiver.notes.names import base, folded, stem
from note_archiver.notes.properties import named_by
from note_archiver.plan.model import Evidence
from note_archiver.rule import Rule, days_in


def meets(record: Record, rule: Rule) -> bool:
    """The cheap conditions come first."""
    if rule.name and not _has_name(record, rule.name):
        return False
    if rule.tag and not _has_tag(record, rule.tag):
        return False
    if not all(_value_like(record, key, wanted) for key, wanted in rule.property.items()):
        return False
    if rule.older_than and not (record.changed and record.changed.is_older_than(days_in(rule.older_than))):
        return False
    return not rule.text or _has_text(record, rule.text)


def evidence_for(record: Record, rule: Rule) -> tuple[Evidence, ...]:
    """The properties and the date by which a note meets a rule."""
    found = [
        Evidence.of_property(record.path, _key(key), _value_like(record, key, wanted))
        for key, wanted in rule.property.items()
    ]
    if rule.older_than and record.changed:
        found.append(Evidence.of_date(record.path, record.changed))
    return tuple(found)


def _value_like(record: Record, key: str, wanted: object) -> str:
    """The note's first value that is like one of those wanted, or ''."""
    patterns = [_pattern(str(each)) for each in (wanted if isinstance(wanted, list) else [wanted])]
    for value in record.facts.properties.get(_key(key), ()):
        spellings = (folded(value), folded(named_by(value)))
        if any(fnmatchcase(spelling, pattern) for spelling in spellings for pattern in patterns):
            return value
    return ""


def _key(typed: str) -> str:
    return typed.strip().lower()


def _pattern(typed: str) -> str:
    """Only `*` and `?` are special."""
    return folded(typed).replace("[", "[[]")


def _has_name(record: Record, pattern: str) -> bool:
    return any(fnmatchcase(folded(name), folded(pattern)) for name in (base(record.path), stem(record.path)))


def _has_text(record: Record, pattern: str) -> bool:
    return fnmatchcase(folded(record.text), f"*{_pattern(pattern)}*")


def _has_tag(record: Record, typed: str) -> bool:
    """The tag, or one nested under it."""
    wanted = folded(normalize("NFKC", typed)).strip("#. ")
    tags = record.note.outline().tags if record.note else record.facts.tags
    return not wanted or any(f"{folded(tag)}/".startswith(f"{wanted}/") for tag in tags)
