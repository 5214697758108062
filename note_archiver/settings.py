"""Settings: flag, then environment, then the folder's file, then the user's."""

import difflib
import json
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal

from note_archiver.errors import ArchiverError
from note_archiver.rule import Rule
from note_archiver.state import config_file, private, write_atomically

FOLDER_FILE = ".note-archiver.toml"
# The folder's file may come from someone else, so it cannot say where notes are sent or what is run.
FOLDER_KEYS = ("into", "inbox", "ignore", "rules", "guidance", "encodings")
ENVIRONMENT_KEYS = ("model", "base_url", "api", "context_tokens", "encoder", "multilingual_encoder")
# What a request means rests on these, so `extra_body` cannot set them.
OWN_BODY_FIELDS = ("model", "messages", "input", "instructions", "tools", "stream", "store")
KEY = re.compile(
    r"""
    ^ [^\S\n]* \w+ [^\S\n]* = [^\S\n]*   # a key and its sign, with spaces of any kind
    (?= ["'\[{\d] | true | false )       # before a value
    """,
    re.MULTILINE | re.VERBOSE,
)
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")


@dataclass(frozen=True)
class Settings:
    into: tuple[str, ...] = ()
    inbox: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    rules: tuple[Rule, ...] = ()
    guidance: str = ""
    encodings: tuple[str, ...] = ()
    model: str = ""
    base_url: str = ""
    api: Literal["", "chat", "responses"] = ""
    context_tokens: int = 0
    extra_body: dict[str, Any] = field(default_factory=dict, hash=False)
    daily_tokens: int = 200_000
    encoder: str = "Xenova/all-MiniLM-L6-v2"
    multilingual_encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

    @property
    def candidate_encodings(self) -> tuple[str, ...]:
        return (*self.encodings, *UNICODE) if self.encodings else ()


USER_KEYS = tuple(setting.name for setting in fields(Settings))


def load_settings(user_text: str, folder_text: str = "", folder: Path = Path(), **flags: Any) -> Settings:
    """Layer the two files' text, the environment and the flags. A flag that is None was not given."""
    user = _parse(user_text, config_file(), USER_KEYS)
    local = _parse(folder_text, folder / FOLDER_FILE, FOLDER_KEYS)
    environment = _validated(_variables(), "NOTE_ARCHIVER_… in the environment")
    given = {key: value for key, value in flags.items() if value is not None}
    settings = replace(Settings(), **user | local | environment | given)
    return replace(settings, model="") if settings.model == "none" else settings


def save_model(user_text: str, model: str, base_url: str) -> None:
    """Change just these keys of the user's file."""
    import tomlkit

    _parse(user_text, config_file(), USER_KEYS)
    document = tomlkit.parse(_plainly_spaced(user_text))
    document.update(model=model, base_url=base_url)
    private(config_file().parent)
    write_atomically(config_file().resolve(), tomlkit.dumps(document))


def _variables() -> dict[str, str]:
    values = {key: os.environ.get(f"NOTE_ARCHIVER_{key.upper()}") for key in ENVIRONMENT_KEYS}
    return {key: value for key, value in values.items() if value}


def _plainly_spaced(text: str) -> str:
    """Pasted from a web page, or typed in Chinese, a key may have odd spaces around it."""
    return KEY.sub(lambda key: re.sub(r"[^\S\t]", " ", key[0]), text)


def _parse(text: str, file: Path, allowed: tuple[str, ...]) -> dict[str, Any]:
    try:
        values = tomllib.loads(_plainly_spaced(text))
    except tomllib.TOMLDecodeError as error:
        raise ArchiverError(f'{file}: {error}. Write key = "text", with straight quotes and / in paths.') from error
    for key, value in values.items():
        if key not in allowed:
            raise ArchiverError(f"{file}: {_unknown(key, allowed)}")
        if isinstance(getattr(Settings(), key), tuple) and not isinstance(value, list):
            values[key] = [value]
    return _validated(values, file)


def _unknown(key: str, allowed: tuple[str, ...]) -> str:
    if key == "api_key":
        return "api_key is never read from a file. Set NOTE_ARCHIVER_API_KEY."
    if key in USER_KEYS:
        return f"{key} cannot be set by a notes folder. Move it to {config_file()}."
    close = difflib.get_close_matches(key.lower(), allowed, n=1)
    if close:
        return f"unknown key {key}. Did you mean {close[0]}?"
    return f"unknown key {key}. The keys are {', '.join(allowed)}."


def _validated(values: dict[str, Any], file: Path | str) -> dict[str, Any]:
    if not values:
        return {}
    from pydantic import TypeAdapter, ValidationError

    try:
        settings = TypeAdapter(Settings).validate_python(values)
    except ValidationError as error:
        mistake = _mistake(error.errors()[-1])
        raise ArchiverError(f"{file}: {mistake}{'' if mistake.endswith('?') else '.'}") from error
    _check_encodings(settings, file)
    _check_extra_body(settings.extra_body, file)
    return {key: getattr(settings, key) for key in values}


def _mistake(error: Mapping[str, Any]) -> str:
    key = " ".join(f"#{part + 1}" if isinstance(part, int) else part for part in error["loc"])
    if error["type"] == "unexpected_keyword_argument":
        return f"{key}: {_unknown_in_rule(str(error['loc'][-1]))}"
    return f"{key}: {error['msg'].removeprefix('Value error, ')}"


def _unknown_in_rule(key: str) -> str:
    keys = [each.name for each in fields(Rule)]
    close = difflib.get_close_matches(key.lower(), keys, n=1)
    if key in USER_KEYS:
        return "it is not part of a rule, so it goes above the first [[rules]]"
    if close:
        return f"unknown key. Did you mean {close[0]}? A rule has {', '.join(keys)}"
    return f'unknown key. A rule has {", ".join(keys)}. For a property, write property = {{ {key} = "…" }}'


def _check_encodings(settings: Settings, file: Path | str) -> None:
    if not settings.encodings:
        return
    import chardet

    try:
        chardet.detect(b"", include_encodings=settings.candidate_encodings)
    except ValueError as error:
        raise ArchiverError(f'{file}: encodings: {error}. Use names such as "gb18030" or "big5".') from error


def _check_extra_body(body: dict[str, Any], file: Path | str) -> None:
    for key in body:
        if key in USER_KEYS:  # typed below the table's heading, a setting would be lost, and sent to the server
            raise ArchiverError(f"{file}: extra_body cannot set {key}. Settings go above [extra_body].")
        if key in OWN_BODY_FIELDS:
            raise ArchiverError(f"{file}: extra_body cannot set {key}, which note-archiver fills in itself.")
    try:
        json.dumps(body, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise ArchiverError(f"{file}: extra_body holds a date or a number that JSON cannot carry.") from error
