"""Paths in template tags and imports, by which one file takes in another."""

import re
from collections.abc import Iterator

from note_archiver.notes.syntax.link import Link, captured, looks_like_file, path_link

TEMPLATE_TAG = re.compile(
    r"""
      \{ [{%!] [^{}]{1,1000}+ \}                    # Liquid, Jinja, Hugo, mdBook, Quarto, markdown-include
    | <% (?: [^%<] | %(?!>) | <(?!%) ){1,1000}+ %>  # EJS and Templater
    """,
    re.VERBOSE,
)
IMPORT = re.compile(
    r"""
    ^ \ufeff? [ \t>]*+
    (?: (?: import | export ) [ ] (?: [^\n"']{1,200} [ ]from[ ] )? (?=["'])       # MDX
      | [@!\#] (?i: import | include ) \b | <!-- [ ]? [@\#]? include \b :?
      | -+8<-+ | <<<                                                               # snippets
      | (?: ``` | ::: ) [`:]*+ \{ (?: figure | image | include ) \}                # MyST
    )
    (?P<arguments> (?: (?!-->) . )*+ )
    """,
    re.VERBOSE | re.MULTILINE,
)
SIGNS_OF_IMPORT = ("import", "export", "include", "INCLUDE", "8<-", "<<<", "{figure}", "{image}")
ARGUMENT = re.compile(
    r"""
      \b (?: alt | title | caption ) = "[^"\n]*+"                 # shown to a reader
    | " ( [^"\n]*+ ) " | ' ( [^'\n]*+ ) '
    | ( (?: [^\s"'{}()<>=,;:|!%\#] )++ )
    """,
    re.VERBOSE,
)
AFTER_FILE = re.compile(r"#|:(?![/\\])")  # a heading, or a range of lines


def template_links(text: str) -> Iterator[Link]:
    for tag in TEMPLATE_TAG.finditer(text):
        yield from _file_arguments(text, *tag.span())


def import_links(text: str) -> Iterator[Link]:
    if any(sign in text for sign in SIGNS_OF_IMPORT):
        for line in IMPORT.finditer(text):
            yield from _file_arguments(text, *line.span("arguments"))


def _file_arguments(text: str, start: int, end: int) -> Iterator[Link]:
    for argument in ARGUMENT.finditer(text, start, end):
        if argument.lastindex:
            at, value = captured(argument)
            path = value if looks_like_file(value) else AFTER_FILE.split(value, maxsplit=1)[0]
            if looks_like_file(path):
                yield from path_link("bare", at, path)
