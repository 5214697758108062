"""Links in Markdown and plain text. To add a form, write a function and list it in `FORMS`."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from note_archiver.notes.syntax.code import Markdown
from note_archiver.notes.syntax.html_links import attribute_links, style_links
from note_archiver.notes.syntax.link import Link, captured, url_link
from note_archiver.notes.syntax.mentions import marked_paths, quoted_paths
from note_archiver.notes.syntax.property_links import property_links
from note_archiver.notes.syntax.query_links import query_links
from note_archiver.notes.syntax.template_links import import_links, template_links

WIKILINK = re.compile(
    r"""
    \[\[ (?<! \\\[\[ ) [ \t]*+
    (?P<path> [^\[\]\n|\#^]*? [^\[\]\s|\#^\\] )
    (?P<tail> [ \t]*+ (?: \\? [|\#^] (?: [^\[\]\n] | \[ [^\[\]\n]*+ \] )*+ )? )     # heading, block and label
    \]\]
    """,
    re.VERBOSE,
)
PARENTHESES = r"\( (?: [^()\n]++ | \( [^()\n]*+ \) )*+ \)"
TITLE = rf"""(?: "[^"]*+" | '[^']*+' | {PARENTHESES} | =\d*+x\d*+ )"""
WORD = rf"""
    (?: [^\s()\\]++
      | \\ \( [^()\\\n]*+ \) (?= [^()\n]{{0,200}} [.(] )     # from Windows: `folder\(1).png`
      | \\.
      | {PARENTHESES}
    )++
"""
INLINE = re.compile(
    rf"""
    \]\( (?<! \\\]\( ) \s*+
    (?: < (?P<angle> [^<>\n]++ ) >
      | (?!<) (?P<url> {WORD} (?: [^\S\n]++ (?! {TITLE} \s*+ \) ) {WORD} )*+ )       # Typora allows spaces
    )
    (?: \s++ {TITLE} )? \s*+ \)
    """,
    re.VERBOSE,
)
DEFINITION = re.compile(
    rf"""
    ^ \ufeff? [ \t>]*+ (?: [-*+][ ] )? \[ (?!\^) [^\[\]\n]++ \]: [ \t]*+ \r?\n? [ \t]*+
    (?: < (?P<angle> [^<>\n]++ ) > | (?P<url> \S++ ) )
    (?: \s++ {TITLE} )? [ \t]*+ \r? $
    """,
    re.VERBOSE | re.MULTILINE,
)
TEMPLATE_STARTS = ("]({{<", "]({{%", "]({%")  # the path is then one of the tag's arguments
FILE_URL = re.compile(r"""file:///(?<![^\s<]file:///)[^\s<>"'()\[\]\x00]*[\w/]""")
OBSIDIAN_ADDRESS = re.compile(
    r"""obsidian://(?:open|adv-uri|advanced-uri|vault)(?:[^\s<>"()\[\]\x00]|\(\w*+\))+(?<![.,;'])"""
)
OBSIDIAN_FILE = re.compile(
    r"""
    (?: [?&;] (?: file | filepath | path ) = | ://vault/ [^/]++ / )
    ( (?: (?! %23 ) [^&\#] )++ )                   # up to a heading
    """,
    re.VERBOSE,
)
OBSIDIAN_VAULT = re.compile(r"vault[=/]([^&/]++)")


def markdown_links(text: str) -> list[Link]:
    note = Markdown(text)
    links = [*property_links(text[: note.body_start]), *query_links(note)]
    if not any(next(form(text), None) for form in FORMS):  # then there is no need to look for the code
        return links
    found = prose_links(note.blanked)
    # What front matter quotes is a property: a link already, or a title.
    found = [link for link in found if link.syntax != "mention" or link.start >= note.body_start]
    return links + _in_context(found, note)


def prose_links(text: str) -> list[Link]:
    """The links in a text that has no code, or whose code is blanked out."""
    return [link for form in FORMS for link in form(text)]


def wikilinks(text: str) -> Iterator[Link]:
    for found in WIKILINK.finditer(text):
        path, tail = found.groups()
        shows_target = "|" not in tail and not is_embed(found)
        yield Link("wiki", found.start("path"), found.end("tail"), path, path, tail, shows_target)


def is_embed(wikilink: re.Match[str]) -> bool:
    return wikilink.string.endswith("!", 0, wikilink.start())


def inline_links(text: str) -> Iterator[Link]:
    for found in INLINE.finditer(text):
        if not found[0].startswith(TEMPLATE_STARTS):
            yield from url_link("angle" if found["angle"] else "url", *captured(found))


def definitions(text: str) -> Iterator[Link]:
    if "]:" in text:
        for found in DEFINITION.finditer(text):
            yield from url_link("angle" if found["angle"] else "url", *captured(found))


def file_urls(text: str) -> Iterator[Link]:
    for found in FILE_URL.finditer(text):
        yield from url_link("url", *captured(found))


def obsidian_addresses(text: str) -> Iterator[Link]:
    for address in OBSIDIAN_ADDRESS.finditer(text):
        if file := OBSIDIAN_FILE.search(text, *address.span()):
            vault = OBSIDIAN_VAULT.search(address[0])
            name = unquote(vault[1]) if vault else ""
            yield Link("obsidian", *file.span(1), file[1], unquote(file[1]).replace("\\", "/"), vault=name)


FORMS = (
    wikilinks,
    inline_links,
    definitions,
    file_urls,
    obsidian_addresses,
    attribute_links,
    style_links,
    template_links,
    import_links,
    quoted_paths,
    marked_paths,
)


def _in_context(links: list[Link], note: Markdown) -> list[Link]:
    """Wikilinks learn whether they are in a table, and get back any code in their labels."""
    table_edges = []
    if "|" in note.text and any(link.shows_target for link in links):
        table_edges = [edge for block in note.blocks if block.kind == "table" for edge in (block.start, block.end)]
    placed = []
    for link in links:
        tail = note.text[link.end - len(link.tail) : link.end]
        in_table = bisect_right(table_edges, link.start) % 2 == 1
        if in_table or tail != link.tail:
            link = replace(link, tail=tail, in_table=in_table)
        placed.append(link)
    return placed
