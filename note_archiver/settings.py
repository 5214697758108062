"""Settings: flag, then environment, then the folder's file, then the user's."""

import difflib
import os
import re
import tomllib
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, ClassVar, Literal

from note_archiver.errors import ArchiverError
from note_archiver.state import config_file, private, write_atomically

FOLDER_FILE = ".note-archiver.toml"
# The folder's file may come from someone else, so it cannot say where notes are sent or what is run.
FOLDER_KEYS = ("inbox", "ignore", "rules", "guidance", "encodings")
ENVIRONMENT_KEYS = ("model", "base_url", "api", "context_tokens", "encoder", "multilingual_encoder")
KEY = re.compile(r"^[^\S\n]*\w+[^\S\n]*=[^\S\n]*(?=[\"'\[\d])", re.MULTILINE)
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")


@dataclass(frozen=True)
class Rule:
    """Notes that meet every condition given go to `folder`."""

    __pydantic_config__: ClassVar = {"extra": "forbid"}

    folder: str
    tag: str = ""
    name: str = ""
    text: str = ""

    def __post_init__(self) -> None:
        if not (self.tag or self.name or self.text):
            raise ValueError("a rule needs a tag, a name or a text to match")


@dataclass(frozen=True)
class Settings:
    inbox: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    rules: tuple[Rule, ...] = ()
    guidance: str = ""
    encodings: tuple[str, ...] = ()
    model: str = ""
    base_url: str = ""
    api: Literal["", "chat", "responses"] = ""
    context_tokens: int = 0
    daily_tokens: int = 200_000
    encoder: str = "Xenova/all-MiniLM-L6-v2"
    multilingual_encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

    @property
    def candidate_encodings(self) -> tuple[str, ...]:
        return (*self.encodings, *UNICODE) if self.encodings else ()


def load_settings(user_text: str, folder_text: str = "", folder: Path = Path(), **flags: Any) -> Settings:
    """Layer the two files' text, the environment and the flags. A flag that is None was not given."""
    user = _parse(user_text, config_file(), [field.name for field in fields(Settings)])
    local = _parse(folder_text, folder / FOLDER_FILE, list(FOLDER_KEYS))
    variables = {key: value for key in ENVIRONMENT_KEYS if (value := os.environ.get(f"NOTE_ARCHIVER_{key.upper()}"))}
    environment = _validated(variables, "NOTE_ARCHIVER_… in the environment")
    given = {key: value for key, value in flags.items() if value is not None}
    settings = replace(Settings(), **user | local | environment | given)
    return replace(settings, model="") if settings.model == "none" else settings


def save_model(user_text: str, model: str, base_url: str) -> None:
    """Change just these keys of the user's file."""
    import tomlkit

    _parse(user_text, config_file(), [field.name for field in fields(Settings)])
    document = tomlkit.parse(_plainly_spaced(user_text))
    document.update(model=model, base_url=base_url)
    private(config_file().parent)
    write_atomically(config_file().resolve(), tomlkit.dumps(document))


def _plainly_spaced(text: str) -> str:
    """Pasted from a web page, or typed in Chinese, a key may have odd spaces around it."""
    return KEY.sub(lambda key: re.sub(r"[^\S\t]", " ", key[0]), text)


def _parse(text: str, file: Path, allowed: list[str]) -> dict[str, Any]:
    try:
        values = tomllib.loads(_plainly_spaced(text))
    except tomllib.TOMLDecodeError as error:
        raise ArchiverError(f'{file}: {error}. Write key = "text", with straight quotes and / in paths.') from error
    for key, value in values.items():
        if key not in allowed:
            raise ArchiverError(f"{file}: {_unknown(key, allowed)}")
        if isinstance(getattr(Settings, key), tuple) and not isinstance(value, list):
            values[key] = [value]
    return _validated(values, file)


def _unknown(key: str, allowed: list[str]) -> str:
    if key == "api_key":
        return "api_key is never read from a file. Set NOTE_ARCHIVER_API_KEY."
    if hasattr(Settings, key):
        return f"{key} cannot be set by a notes folder. Move it to {config_file()}."
    close = difflib.get_close_matches(key.lower(), allowed, n=1)
    return f"unknown key {key}. " + (f"Did you mean {close[0]}?" if close else f"The keys are {', '.join(allowed)}.")


def _validated(values: dict[str, Any], file: Path | str) -> dict[str, Any]:
    if not values:
        return {}
    from pydantic import TypeAdapter, ValidationError

    try:
        settings = TypeAdapter(Settings).validate_python(values)
    except ValidationError as error:
        first = error.errors()[-1]
        key = " ".join(f"#{part + 1}" if isinstance(part, int) else part for part in first["loc"])
        misplaced = first["type"] == "unexpected_keyword_argument"
        fix = "a rule has only folder, tag, name and text; other keys go above the first [[rules]]"
        raise ArchiverError(
            f"{file}: {key}: {fix if misplaced else first['msg'].removeprefix('Value error, ')}."
        ) from error
    if settings.encodings:
        import chardet

        try:
            chardet.detect(b"", include_encodings=settings.candidate_encodings)
        except ValueError as error:
            raise ArchiverError(f'{file}: encodings: {error}. Use names such as "gb18030" or "big5".') from error
    return {key: getattr(settings, key) for key in values}
