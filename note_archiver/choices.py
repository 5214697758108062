"""What a user chooses before there is an `Archiver`: a folder and a model.

The TUI needs these for its first frame, so the core is imported only on use.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from note_archiver.agent.endpoint import Endpoint
    from note_archiver.settings import Settings

LISTING_SECONDS = 8


def notes_folder(folder: Path | str) -> Path:
    """The folder's real path. Fails if it cannot be a notes folder."""
    from note_archiver.notes.sandbox import Sandbox

    return Sandbox(folder).root


def pasted_path(typed: str) -> Path:
    """A path as it is typed, pasted or dropped into a text box."""
    from note_archiver.notes.sandbox import typed_path

    return typed_path(typed)


def recent_folders() -> list[Path]:
    from note_archiver import state

    return state.recent_folders()


@dataclass(frozen=True)
class ModelChoice:
    """As `--model` and `--base-url` give it: None leaves the setting as it is, and an empty model means none."""

    model: str | None = None
    base_url: str | None = None

    def in_effect(self) -> "ModelChoice":
        """With the settings filled in."""
        settings = self._settings()
        return ModelChoice(settings.model, settings.base_url)

    def recipient(self) -> str | None:
        """Where this server would get notes, or None on this machine. Fails if its address is wrong."""
        return self._endpoint().recipient

    def models_on_server(self) -> list[str]:
        from note_archiver.agent.server import Server

        return Server(self._endpoint(), timeout=LISTING_SECONDS).models()

    def save(self) -> None:
        from note_archiver.notes.config import user_config_text
        from note_archiver.settings import save_model

        save_model(user_config_text(), self.model or "", self.base_url or "")

    def _settings(self) -> "Settings":
        from note_archiver.notes.config import user_config_text
        from note_archiver.settings import load_settings

        return load_settings(user_config_text(), model=self.model, base_url=self.base_url)

    def _endpoint(self) -> "Endpoint":
        from note_archiver.agent.endpoint import Endpoint

        return Endpoint.of(self._settings())
