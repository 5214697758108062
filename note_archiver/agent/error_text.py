"""A server's own words, out of the many shapes in which errors come."""

import html
import json
import re

from note_archiver.notes.text import printable

MAX_CHARACTERS = 300
MAX_DEPTH = 8
# Best first. OpenRouter's own message says little, and its provider's is in `metadata.raw`.
FIELDS = ("error", "errors", "metadata", "raw", "message", "msg", "detail", "base_resp", "status_msg")
PAGE_TITLE = re.compile(r"<title>([^<]*)", re.IGNORECASE)


def error_message(body: object) -> str:
    """One short line, or nothing. The body is text, or parsed JSON."""
    words = " ".join(_message(body, MAX_DEPTH).split())
    return printable(words[:MAX_CHARACTERS])


def _message(value: object, depth: int) -> str:
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return _without_markup(str(value))
    if isinstance(value, dict):
        parts = [value[field] for field in FIELDS if field in value]
    elif isinstance(value, list):
        parts = value
    else:
        return ""
    if depth == 0:
        return ""
    messages = (_message(part, depth - 1) for part in parts)
    return next(filter(None, messages), "")


def _without_markup(text: str) -> str:
    """A gateway answers with a web page, whose title says it all."""
    title = PAGE_TITLE.search(text)
    return html.unescape(title[1]) if title else text
