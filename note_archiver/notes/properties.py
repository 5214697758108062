"""A note's properties, wherever its app writes them."""

import re
from collections.abc import Iterator

from note_archiver.notes.syntax.front_matter import read_properties, split_front_matter

Properties = dict[str, list[str]]  # by lower-case key

EXPORT_HEADER = re.compile(
    r"""
    \A \ufeff? \#[ ] .*+ \n (?: \r?\n )?        # Notion's title, and right below it
    (?P<lines> (?:
        (?! [-*>\#|`\[!\s] ) [^\n:：]{1,40}+      # a name that opens no list, quote or link,
        (?: :[ ] | ： ) .*+ \n?                   # with its value: `Tags: work, tax`
    )++ )
    """,
    re.VERBOSE,
)
HEADER_LINE = re.compile(r"^([^\n:：]++)(?:: |：)(.*)", re.MULTILINE)
FIELD = re.compile(
    r"""
    ^ (?: \#\+ (?P<keyword> \w++ ) :          # Org
        | (?P<field> \w [\w-]*+ ) ::          # Dataview and Logseq
      ) [ \t]++ (?P<value> .*+ )
    """,
    re.VERBOSE | re.MULTILINE,
)
PREAMBLE_END = re.compile(r"^(?:```|~~~|\#{2,6} |\*+ |\#\+begin)", re.MULTILINE | re.IGNORECASE)
WIKILINK = re.compile(r"\[\[([^\[\]|#\n]++)[^\[\]\n]*+\]\]")
NOTION_RELATION = re.compile(r"(?P<title>[^()]+) \([^()]*[0-9a-f]{32}[^()]*\)")
REACH = 3000  # characters from the top of the body


def properties_of(text: str) -> Properties:
    """Front matter wins over the lines at the top of the body. Every value is text."""
    front, body = split_front_matter(text)
    found: dict[str, object] = {**_fields(body[:REACH]), **export_header(body), **read_properties(front)}
    return {key: list(_texts(value)) for key, value in found.items()}


def export_header(body: str) -> dict[str, object]:
    header = EXPORT_HEADER.match(body[:REACH])
    lines = HEADER_LINE.findall(header["lines"]) if header else []
    return {key.strip().lower(): value.strip() for key, value in lines}


def named_by(value: str) -> str:
    """What a value names: `[[Clients/Acme|them]]` gives `Acme`."""
    if link := WIKILINK.match(value):
        return link[1].strip().rpartition("/")[2].removesuffix(".md")
    if relation := NOTION_RELATION.fullmatch(value):
        return relation["title"]
    return value


def _fields(body: str) -> dict[str, str]:
    """Only above the first section or block of code, where they are about the whole note."""
    preamble = PREAMBLE_END.split(body, maxsplit=1)[0]
    return {(found["keyword"] or found["field"]).lower(): found["value"] for found in FIELD.finditer(preamble)}


def _texts(value: object) -> Iterator[str]:
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, list):  # YAML reads an unquoted [[link]] as a list in a list
            inner = item[0] if item and isinstance(item[0], list) else item
            yield from (f"[[{name}]]" for name in inner if isinstance(name, str))
        elif isinstance(item, bool):
            yield str(item).lower()
        elif not isinstance(item, dict) and str(item).strip():
            yield str(item).strip()
