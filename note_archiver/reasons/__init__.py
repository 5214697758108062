"""Why something happened, as a value. Logic compares causes; only what a person reads turns them into words.

This package is the catalogue of those words. Stored reasons go by the names of a family and its member, so keep those.
"""

import importlib
from dataclasses import dataclass
from enum import Enum
from functools import cache
from typing import Any


class Cause(Enum):
    """A member's value is its wording. Calling it fills in the details: `Unread.TOO_LARGE(megabytes=50)`."""

    def __call__(self, **details: "str | float | Reason") -> "Reason":
        return Reason(self, tuple(details.items()))


@dataclass(frozen=True)
class Reason:
    cause: Cause
    details: tuple[tuple[str, "str | float | Reason"], ...] = ()

    def __str__(self) -> str:
        return str(self.cause.value).format_map(dict(self.details))

    def stored(self) -> dict[str, Any]:
        """As JSON values, with no wording."""
        details = {key: value.stored() if isinstance(value, Reason) else value for key, value in self.details}
        return {"cause": f"{type(self.cause).__name__}.{self.cause.name}", "details": details}

    @classmethod
    def restored(cls, stored: dict[str, Any]) -> "Reason":
        family, _, name = stored["cause"].partition(".")
        details = {
            key: cls.restored(value) if isinstance(value, dict) else value for key, value in stored["details"].items()
        }
        return _families()[family][name](**details)


@cache
def _families() -> dict[str, type[Cause]]:
    """By name, also those that this command has had no need to import."""
    import pkgutil

    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return {family.__name__: family for family in Cause.__subclasses__()}
