"""A note from Google Keep's export, whose labels, flags and date are only in its markup."""

import html
import re

HEADING = re.compile(r'<div class="note(?: [^"<>]*+)?">\s*+<div class="heading">')
FLAG = re.compile(r'<span class="(archived|pinned|trashed)"')
LABEL = re.compile(r'<span class="label(?:-name)?">([^<>]++)</span>')
EDITED = re.compile(r'\s*+(?:<div class="meta-icons">.*?</div>)?([^<>]*+)</div>', re.DOTALL)
HEADING_REACH = 1000


def keep_properties(source: str) -> list[str]:
    """As lines such as `Tags: garden, lists`. There are none for any other page."""
    start = HEADING.search(source)
    heading = start and EDITED.match(source[start.end() : start.end() + HEADING_REACH])
    if not heading:
        return []
    flags = FLAG.findall(heading[0])
    properties = {
        "Tags": ", ".join(LABEL.findall(source)),
        "Updated": heading[1],
        "Archived": "true" if "archived" in flags or "trashed" in flags else "",
        "Pinned": "true" if "pinned" in flags else "",
    }
    return [f"{key}: {' '.join(html.unescape(value).split())}" for key, value in properties.items() if value.strip()]
