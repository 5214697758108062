"""The properties of a page that Google Keep or Notion exported as HTML. They are only in its markup."""

import html
import re

HEADING = re.compile(r'<div class="note(?: [^"<>]*+)?">\s*+<div class="heading">')
FLAG = re.compile(r'<span class="(archived|pinned|trashed)"')
LABEL = re.compile(r'<span class="label(?:-name)?">([^<>]++)</span>')
EDITED = re.compile(r'\s*+(?:<div class="meta-icons">.*?</div>)?([^<>]*+)</div>', re.DOTALL)
HEADING_REACH = 1000
NOTION_TABLE = '<table class="properties">'
TABLE_REACH = 100_000


def exported_properties(source: str) -> list[str]:
    """As lines such as `Tags: garden, lists`. There are none for any other page."""
    properties = _of_keep(source) or _of_notion(source)
    return [f"{key}: {' '.join(value.split())}" for key, value in properties.items() if value.strip()]


def _of_keep(source: str) -> dict[str, str]:
    start = HEADING.search(source)
    heading = start and EDITED.match(source[start.end() : start.end() + HEADING_REACH])
    if not heading:
        return {}
    flags = FLAG.findall(heading[0])
    return {
        "Tags": html.unescape(", ".join(LABEL.findall(source))),
        "Updated": html.unescape(heading[1]),
        "Archived": "true" if "archived" in flags or "trashed" in flags else "",
        "Pinned": "true" if "pinned" in flags else "",
    }


def _of_notion(source: str) -> dict[str, str]:
    from selectolax.lexbor import LexborHTMLParser

    _, start, rest = source.partition(NOTION_TABLE)
    table = start + rest[:TABLE_REACH].partition("</table>")[0]
    properties = {}
    for row in LexborHTMLParser(table).css("tr.property-row"):
        name = row.css_first("th")
        cell = row.css_first("td")
        if name and cell:
            values = [option.text() for option in cell.css(".selected-value")] or [cell.text().lstrip("@")]
            is_checked = cell.css_first(".checkbox-on") is not None
            properties[" ".join(name.text().split())] = "Yes" if is_checked else ", ".join(values)
    return properties
