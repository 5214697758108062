"""The present state of the work, which opens every request in place of a long history."""

from collections.abc import Mapping

from note_archiver.agent.context import READ_ALL_UP_TO, ToolContext
from note_archiver.agent.conversation import Conversation
from note_archiver.agent.looking import Looking
from note_archiver.notes.names import parent
from note_archiver.notes.privacy import is_private_folder
from note_archiver.notes.secrets import mask

MAX_CORRECTIONS = 5
MAX_EDITS = 4
SMALL_WINDOW = 5000  # tokens


def user_instructions(context: ToolContext, goal: str, rejected: Mapping[str, str]) -> str:
    """What the user has said, in words or by correcting earlier moves."""
    corrections = [
        _correction(context, path, folder)
        for path, folder in rejected.items()
        if path in context.notes and context.visibility.shows_folder(folder) and not is_private_folder(folder)
    ]
    parts = {
        "Goal": mask(goal),
        "Standing guidance": mask(context.settings.guidance),
        "Corrections": "; ".join(corrections[-MAX_CORRECTIONS:]),
    }
    return "".join(f"{label} from the user: {text}\n" for label, text in parts.items() if text)


def briefing(context: ToolContext, conversation: Conversation, log: list[str], replies_left: int) -> str:
    latest_edits = f", lately: {'; '.join(log[-MAX_EDITS:])}" if log else ""
    lines = [
        f"State, after all your calls so far. {len(context.entries())} notes. Folders (notes going there):",
        _draft(context, conversation),
        f"Read: {len(context.read())} notes. Edits made: {len(log)}{latest_edits}.",
    ]
    unread = context.to_read(context.read())
    if unread:
        listed = 8 if conversation.window < SMALL_WINDOW else READ_ALL_UP_TO
        lines.append(f"Required reading, {len(unread)} left: {', '.join(unread[:listed])}")
    reminder = " Call write_summary now." if replies_left <= 2 and not unread else ""
    lines.append(f"Replies left: {replies_left}.{reminder}")
    return "\n".join(lines)


def _correction(context: ToolContext, path: str, folder: str) -> str:
    if context.survey.is_loose(path):
        return f"{path} does not belong in {folder}"
    return f"{path} does not belong in {folder} but in {parent(path)}"


def _draft(context: ToolContext, conversation: Conversation) -> str:
    """With as many sample notes as fit in a fifth of the window. Where all will be read, the room goes to that."""
    room = conversation.window // 5
    all_will_be_read = len(context.entries()) <= READ_ALL_UP_TO
    sample_counts = (0,) if all_will_be_read else (4, 2, 1, 0)
    for samples in sample_counts:
        lines = Looking(context).draft_lines(samples)
        text = "\n".join(lines)
        if conversation.tokens(text) <= room:
            return text
    kept = len(lines) * room // conversation.tokens(text)
    return "\n".join([*lines[:kept], f"… and {len(lines) - kept} more: see view_draft."])
