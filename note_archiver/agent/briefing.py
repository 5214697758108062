"""The present state of the work, which opens every request in place of a long history."""

from collections.abc import Mapping

from note_archiver.agent.context import READ_ALL_UP_TO, ToolContext
from note_archiver.agent.conversation import Conversation
from note_archiver.agent.looking import Looking
from note_archiver.notes.names import parent
from note_archiver.notes.secrets import mask


def wishes(desk: ToolContext, goal: str, rejected: Mapping[str, str]) -> str:
    """What the user has said, in words or by correcting earlier moves."""
    corrected = [
        f"{mask(path)} does not belong in {folder}"
        + (f" but in {parent(path)}" if not desk.survey.is_loose(path) else "")
        for path, folder in rejected.items()
        if path in desk.notes
    ]
    parts = {
        "Goal": mask(goal),
        "Standing guidance": mask(desk.settings.guidance),
        "Corrections": "; ".join(corrected[-5:]),
    }
    return "".join(f"{label} from the user: {text}\n" for label, text in parts.items() if text)


def briefing(desk: ToolContext, conversation: Conversation, log: list[str], replies_left: int) -> str:
    lines = [f"State, after all your calls so far. {len(desk.entries())} notes. Folders (notes going there):"]
    lines.append(_draft(desk, conversation))
    lines.append(
        f"Read: {len(desk.read())} notes. Edits made: {len(log)}"
        + (f", lately: {'; '.join(log[-4:])}." if log else ".")
    )
    if unread := desk.to_read(desk.read()):
        listed = unread[: 8 if conversation.window < 5000 else 40]
        lines.append(f"Required reading, {len(unread)} left: {', '.join(map(mask, listed))}")
    lines.append(
        f"Replies left: {replies_left}." + (" Call write_summary now." if replies_left <= 2 and not unread else "")
    )
    return "\n".join(lines)


def _draft(desk: ToolContext, conversation: Conversation) -> str:
    """With as many sample notes as fit in a fifth of the window. Where all will be read, the room goes to that."""
    room = conversation.window // 5
    for samples in (0,) if len(desk.entries()) <= READ_ALL_UP_TO else (4, 2, 1, 0):
        lines = Looking(desk).draft_lines(samples)
        if conversation.tokens(text := "\n".join(lines)) <= room:
            return text
    kept = len(lines) * room // conversation.tokens(text)
    return "\n".join([*lines[:kept], f"… and {len(lines) - kept} more: see view_draft."])
