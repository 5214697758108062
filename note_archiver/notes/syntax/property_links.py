"""Plain paths in front matter, such as `cover: pic.png`."""

import re
from collections.abc import Iterator
from dataclasses import replace

from note_archiver.notes.syntax.link import Link, captured, looks_like_file, path_link

PROPERTY = re.compile(
    r"""
    ^ (?! ["']? (?: title | tags? | alias | aliases ) ["' ]*+ [:=] )       # these are names, never paths
    ["']? \w [\w .-]*+ ["']? [:=] (?P<value> .*+ (?: \n [ \t-] .*+ )*+ )
    """,
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
SCALAR = re.compile(
    r"""
      \[\[ [^\[\]\n]*+ \]\] | \# .*+ | -[ ] | [\w-]++ [ ]=[ ]        # a wikilink, comment, bullet or TOML key
    | " ( [^"\n]*+ ) " | ' ( [^'\n]*+ ) '
    | ( (?!\s) (?: [^\s,\[\]{}":] | :(?!\s) | [ ]++ (?= [^\s,\[\]{}\#] ) )++ )
    """,
    re.VERBOSE,
)
TYPORA_FOLDER = re.compile(
    r"""
    ^ typora- (?: (?P<root> root-url ) | copy-images-to ) : [ \t]*+ ["']?
    ( [^\s"']++ (?: [ \t]++ [^\s"']++ )*+ ) ["']? [ \t]*+ \r? $
    """,
    re.VERBOSE | re.MULTILINE,
)


def property_links(front: str) -> Iterator[Link]:
    for found in TYPORA_FOLDER.finditer(front):
        for link in path_link("bare", *captured(found)):
            yield replace(link, is_root=bool(found["root"]))
    for found in PROPERTY.finditer(front):
        for start, value in file_values(front, *found.span("value")):
            yield from path_link("bare", start, value)


def file_values(text: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    """Each whole value or item of a list, in YAML or TOML, that ends as a file's name does."""
    for scalar in SCALAR.finditer(text, start, end):
        if scalar.lastindex and looks_like_file(scalar[scalar.lastindex]):
            yield captured(scalar)
