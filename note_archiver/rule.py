"""A rule as the user writes it, and the mistakes that can be told without looking at a note."""

import re
from dataclasses import dataclass, field
from typing import Any, ClassVar

from note_archiver.errors import ArchiverError

AGE = re.compile(r"\s*(\d{1,5})\s*(d|days?|w|weeks?|m|months?|y|years?)\s*", re.IGNORECASE)
DAYS = {"d": 1, "w": 7, "m": 365.25 / 12, "y": 365.25}
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
BUILT_IN = ("year", "month", "here")
PROPERTY_NAME = re.compile(r"\w[\w .-]*")


@dataclass(frozen=True)
class Rule:
    """Notes that meet every condition given go to `folder`."""

    __pydantic_config__: ClassVar = {"extra": "forbid"}

    folder: str
    tag: str = ""
    name: str = ""
    text: str = ""
    property: dict[str, Any] = field(default_factory=dict, hash=False)
    older_than: str = ""
    within: str = ""

    def __post_init__(self) -> None:
        if not (self.tag or self.name or self.text or self.property or self.older_than or self.within):
            raise ValueError("a rule needs a tag, a name, a text, a property, older_than or within to match")
        for key, value in self.property.items():
            if any(isinstance(item, dict | list) for item in (value if isinstance(value, list) else [value])):
                raise ValueError(f'property {key} needs a value, as in property = {{ {key} = "done" }}')
        if self.older_than:
            try:
                days_in(self.older_than)
            except ArchiverError as error:
                raise ValueError(f"older_than: {error}".rstrip(".")) from error
        _check_placeholders(self.folder)


def days_in(age: str) -> int:
    found = AGE.fullmatch(age)
    if not found:
        raise ArchiverError(f'"{age}" is not an age. Write a number and d, w, m or y, such as 90d, 18m or 2y.')
    return int(int(found[1]) * DAYS[found[2][0].lower()])


def placeholders(folder: str) -> list[str]:
    return [name.strip().lower() for name in PLACEHOLDER.findall(folder)]


def _check_placeholders(folder: str) -> None:
    advice = "Write {year}, {month}, {here} or a property's name, such as {client}"
    if set(PLACEHOLDER.sub("", folder)) & set("{}"):
        raise ValueError(f"folder {folder} has a stray brace. {advice}")
    for name in placeholders(folder):
        if not PROPERTY_NAME.fullmatch(name):
            raise ValueError(f"{{{name}}} is not a placeholder. {advice}")
        for known in BUILT_IN:
            if name != known and _is_slip(name, known):
                raise ValueError(f"{{{name}}} is not a placeholder. Did you mean {{{known}}}?")


def _is_slip(typed: str, known: str) -> bool:
    """Its letters in another order, or with one left out. Anything further off may be a property."""
    shortened = [known[:place] + known[place + 1 :] for place in range(len(known))]
    return sorted(typed) == sorted(known) or typed in shortened
