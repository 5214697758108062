"""The parts of a note that say what it is about. Markdown, Org and plain text."""

import re
from dataclasses import dataclass

from note_archiver.notes.properties import export_header
from note_archiver.notes.syntax.code import Markdown, Org, without_snippets
from note_archiver.notes.syntax.front_matter import read_properties, split_front_matter
from note_archiver.notes.syntax.markdown_links import INLINE, WIKILINK, is_embed
from note_archiver.notes.syntax.pins import is_pinned
from note_archiver.notes.syntax.tags import markdown_tags, may_have_tags, org_tags

__all__ = [
    "Outline",
    "is_pinned",
    "outline",
    "plain",
    "read_properties",
    "split_front_matter",
    "without_code",
    "without_headings",
]

HEADING = re.compile(r"#(?<![^\n]#)#{0,5}[ \t]+(.+)")
ORG_HEADING = re.compile(r"^(?:\*+|(?i:#\+title:))[ \t]+(.+)", re.MULTILINE)
URL = re.compile(r"https?://(?:www\.)?([^\s)>\]]*)")
MARKUP = re.compile(
    r"""
      \]\( [^()\n]*+ \)                  # a link's address
    | < /? [a-zA-Z] [^<>\n]*+ >
    | !\[\[ [^\[\]\n]*+ \]\]             # an embed
    | \#\+ \w++ :                        # an Org keyword
    | \x1b \[ [\d;]* \w                  # a terminal's colour
    """,
    re.VERBOSE,
)
BASE64 = re.compile(r"[A-Za-z0-9+/=](?<![A-Za-z0-9+/=]{2})[A-Za-z0-9+/=]{59,}+")
EMPHASIS = re.compile(r"[*`\[\]]|~~|==|\s#+$")
NOTE_ENDINGS = (".md", ".txt", ".org")
TAG_KEYS = ("tags", "tag", "categories", "category", "topics", "topic", "keywords", "subject", "project", "标签")
TAG_SEPARATOR = re.compile(r"[,，]| #")
SUMMARY_KEYS = ("description", "summary", "aliases")
TITLE_WITHIN = 300  # characters from the top


@dataclass(frozen=True)
class Outline:
    title: str
    title_is_guessed: bool  # from a first line, which may as well be a password
    headings: list[str]
    tags: list[str]
    links: list[str]  # the notes it links to, as written
    prose: str  # with its inline and indented code, whose words say as much as any
    code: str
    code_languages: list[str]
    urls: list[str]


def outline(text: str, *, org: bool = False) -> Outline:
    note = Org(text) if org else Markdown(text)
    front, _ = split_front_matter(text)
    properties = read_properties(front)
    body = without_snippets(note)
    heading = ORG_HEADING if org else HEADING
    headings = [plain(found) for found in heading.findall(body)]
    prose = _without_markup(URL.sub(" ", heading.sub("", body)), " ")

    title = " ".join(_values(properties, "title"))
    opens_with_section = False
    first = heading.search(body)
    if not title and first and first.start() < TITLE_WITHIN:
        # In Obsidian the file's name is the title, and a note may open with a section.
        opens_with_section = bool(properties) and first[0].startswith("##")
        if not opens_with_section:
            title = headings.pop(0)
    title_is_guessed = not title
    if title_is_guessed and not opens_with_section:
        title = _first_line_as_title(prose)

    preamble = _values(properties, *SUMMARY_KEYS) if properties else [front]
    return Outline(
        title=title,
        title_is_guessed=title_is_guessed,
        headings=headings,
        tags=_tags(note, body, export_header(body) | properties),
        links=_linked_notes(note, front + body),
        prose="\n".join([*preamble, prose]),
        code="\n".join(snippet.code for snippet in note.snippets),
        code_languages=sorted({snippet.language.lower() for snippet in note.snippets} - {""}),
        urls=URL.findall(body),
    )


def without_code(text: str) -> str:
    """The body of a Markdown or Org note without its blocks of code."""
    body = without_snippets(Markdown(text))
    return without_snippets(Org(body)) if "#+" in body else body


def without_headings(text: str) -> str:
    return HEADING.sub("", text)


def plain(line: str, longest: int = 300) -> str:
    """A line without its Markdown."""
    return " ".join(EMPHASIS.sub("", _without_markup(line[:longest], "")).split())


def _without_markup(text: str, gap: str) -> str:
    return BASE64.sub(gap, MARKUP.sub(gap, text))


def _tags(note: Markdown | Org, body: str, properties: dict[str, object]) -> list[str]:
    tags = [tag for value in _values(properties, *TAG_KEYS) for tag in TAG_SEPARATOR.split(value)]
    if isinstance(note, Org):
        tags += org_tags(note.blanked)
    elif may_have_tags(body):
        prose = WIKILINK.sub("_", note.blanked[note.body_start :])
        tags += markdown_tags(MARKUP.sub(" ", prose))
    cleaned = (tag.strip("#[] ") for tag in tags)
    return list(dict.fromkeys(filter(None, cleaned)))


def _linked_notes(note: Markdown | Org, words: str) -> list[str]:
    """`words` show at little cost whether there can be any."""
    links = []
    if "[[" in words:
        wikilinks = WIKILINK.finditer(note.blanked.replace("][", "|") if isinstance(note, Org) else note.blanked)
        links += [found["path"].removeprefix("file:") for found in wikilinks if not is_embed(found)]
    if "](" in words and _inline_paths(words):
        links += _inline_paths(note.blanked)
    return links


def _inline_paths(text: str) -> list[str]:
    paths = ((angle or url).partition("#")[0] for angle, url in INLINE.findall(text))
    return [path for path in paths if path.endswith(NOTE_ENDINGS) and ":" not in path]


def _first_line_as_title(prose: str) -> str:
    """Plain-text notes often open with a short line that is no sentence."""
    first, _, rest = prose.strip().partition("\n")
    line = plain(first)
    if not rest or not 1 < len(line) <= 60:
        return ""
    if not line[0].isalnum() or line[-1] in ".,:;。，：；":
        return ""
    if rest[0] in "\n=-":  # it is set apart, or underlined
        return line
    next_lines = filter(None, rest.split("\n", 3)[:3])
    heads_a_list = all(len(other.encode()) < 16 and other[0].isalpha() for other in next_lines)
    return "" if heads_a_list or len(line) > 30 else line


def _values(properties: dict[str, object], *keys: str) -> list[str]:
    """The text under these keys, be it one value or a list."""
    values: list[object] = []
    for key in keys:
        value = properties.get(key)
        values += value if isinstance(value, list) else [value]
    return [value for value in values if isinstance(value, str)]
