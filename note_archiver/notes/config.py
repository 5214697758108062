"""The settings files that apply to a notes folder."""

import json
from typing import Any

from note_archiver.errors import ArchiverError, Unreadable
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.text import decode
from note_archiver.settings import FOLDER_FILE, Settings, load_settings
from note_archiver.state import config_file


def read_settings(sandbox: Sandbox, **flags: Any) -> Settings:
    return load_settings(user_config_text(), sandbox.settings_text(FOLDER_FILE), sandbox.root, **flags)


def user_config_text() -> str:
    try:
        return decode(config_file().read_bytes()) if config_file().exists() else ""
    except Unreadable as error:
        raise ArchiverError(f"{config_file()}: {error}") from error


def app_settings(sandbox: Sandbox, path: str) -> dict[str, object]:
    """Another app's JSON file. Its faults are not ours to report."""
    try:
        found = json.loads(sandbox.settings_text(path) or "{}")
    except (ArchiverError, ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}
