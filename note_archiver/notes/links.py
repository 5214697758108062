"""Where the links in a file are. Code is never looked at, but for queries."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from note_archiver.notes.names import TEXT_SUFFIXES, suffix
from note_archiver.notes.syntax.code import HTML_CODE, blank
from note_archiver.notes.syntax.html_links import attribute_links, style_links
from note_archiver.notes.syntax.json_links import canvas_links, json_values, notebook_links
from note_archiver.notes.syntax.link import Link, name_key
from note_archiver.notes.syntax.markdown_links import markdown_links, obsidian_addresses, prose_links
from note_archiver.notes.syntax.markup_links import asciidoc_links, rst_links, tex_links, typst_links
from note_archiver.notes.syntax.mentions import data_values, quoted_paths, script_paths
from note_archiver.notes.syntax.org_links import org_links
from note_archiver.notes.syntax.query_links import base_links
from note_archiver.notes.syntax.template_links import import_links, template_links

__all__ = ["FINDERS", "LINKING_SUFFIXES", "Link", "find_in_fragment", "find_links", "find_references", "name_key"]

LONE_RETURN = re.compile(r"\r(?!\n)")  # ends a line in files from old Macs

Finder = Callable[[str], Iterable[Link]]


def _page_links(text: str) -> Iterator[Link]:
    yield from attribute_links(text)
    prose = HTML_CODE.sub(blank, text)
    for form in (style_links, obsidian_addresses, template_links, import_links, quoted_paths):
        yield from form(prose)


def _by_suffix(finders: dict[str, Finder]) -> dict[str, Finder]:
    return {ending: finder for endings, finder in finders.items() for ending in endings.split()}


# What people write in. If such a file cannot be read, its links count as unknown.
WRITTEN = _by_suffix(
    {
        " ".join(TEXT_SUFFIXES - {".org"}): markdown_links,
        ".qmd .rmd .mdwn .mkdn .mdoc .mdc .livemd .svx": markdown_links,
        ".org .org_archive": org_links,
        ".canvas": canvas_links,
        ".ipynb": notebook_links,
        ".html .htm .xhtml": _page_links,
        ".rst .rest": rst_links,
        ".adoc .asciidoc": asciidoc_links,
        ".tex .ltx .rnw": tex_links,
        ".typ": typst_links,
        ".wiki .textile .taskpaper .njk .liquid": prose_links,
    }
)
DATA = _by_suffix(
    {
        ".css .svg .xml .opml .mm .drawio .url .desktop": _page_links,
        ".json .excalidraw": json_values,
        ".yml .yaml .toml .bib": data_values,
        ".base": base_links,
        ".sh .bash .zsh .fish .command .ps1 .bat .cmd .ahk .py .rb .lua .r .mk": script_paths,
    }
)
FINDERS = WRITTEN | DATA
LINKING_SUFFIXES = set(WRITTEN)


class References(NamedTuple):
    links: list[Link]  # in order, and never overlapping, so that each can be rewritten
    mentions: list[Link]  # may be links, and are never edited


def find_links(path: str, text: str) -> list[Link]:
    return find_references(path, text).links


def find_in_fragment(path: str, text: str) -> Iterable[Link]:
    """The links in a piece cut from a file. It cannot show what is code, so those in code count too."""
    finder = FINDERS[suffix(path)]
    return prose_links(text) if finder is markdown_links else finder(text)


def find_references(path: str, text: str) -> References:
    finder = FINDERS.get(suffix(path), markdown_links)
    found = sorted(finder(LONE_RETURN.sub("\n", text)), key=lambda link: link.start)
    links: list[Link] = []
    for link in found:
        if link.syntax != "mention" and (not links or link.start >= links[-1].end):
            links.append(link)
    return References(links, [link for link in found if link.syntax == "mention" and not _is_known(link, links)])


def _is_known(mention: Link, links: list[Link]) -> bool:
    """Whether it is part of a link, and not a second way to read that link's escapes."""
    before = bisect_left(links, mention.end, key=lambda link: link.start)
    if before == 0 or links[before - 1].end <= mention.start:
        return False
    link = links[before - 1]
    is_second_reading = link.written == mention.written and link.target != mention.target
    return not is_second_reading
