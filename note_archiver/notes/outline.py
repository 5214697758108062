"""The parts of a note that say what it is about. Markdown, Org and plain text."""

import re
from dataclasses import dataclass

FRONT_MATTER = re.compile(r"\A\ufeff?---[ \t]*\r?\n((?:.*\n){0,300}?)(?:---|\.\.\.)[ \t]*\r?(?:\n|\Z)")
FENCE = re.compile(
    r"^[ \t>]*(?:(```|~~~)[`~]*[ \t]*([\w+#-]*)[^`\n]*\n(.*?)(?:^[ \t>]*\1|\Z)"
    r"|(?i:#\+begin_src) *([\w+#-]*)[^\n]*\n(.*?)(?:^[ \t]*(?i:#\+end_src)|\Z))",
    re.MULTILINE | re.DOTALL,
)
HEADING = re.compile(r"^#{1,6}[ \t]+(.+)", re.MULTILINE)
ORG_HEADING = re.compile(r"^(?:\*+|(?i:#\+title:))[ \t]+(.+)", re.MULTILINE)
TAG = re.compile(r"#(?<!\S#)(?![0-9a-fA-F]{6}\b)([^\W\d][\w/-]*)")
ORG_TAGS = re.compile(r"(?<=\s):([\w:@]+):[ \t]*$", re.MULTILINE)
WIKILINK = re.compile(r"\[\[(?:file:)?([^\[\]|#\n]+)")
LOCAL_LINK = re.compile(r"\]\(<?([^():#<>\n]+\.(?:md|txt|org))")
URL = re.compile(r"https?://(?:www\.)?([^\s)>\]]*)")
MARKUP = re.compile(
    r"\]\([^()\n]*\)|</?[a-zA-Z][^<>\n]*>|!\[\[[^\[\]\n]*\]\]|#\+\w+:|[A-Za-z0-9+/=]{60,}|\x1b\[[\d;]*\w"
)
PINNED = re.compile(
    r"""^(?:#\+)?["']?archive["']?[ \t]*[:：][ \t]*["']?(?:false|no|off)\b""", re.IGNORECASE | re.MULTILINE
)
TAG_KEYS = ("tags", "tag", "categories", "category", "topics", "topic", "keywords", "subject", "project")
MAX_FRONT_MATTER = 8000


@dataclass(frozen=True)
class Outline:
    title: str
    title_is_guessed: bool  # from a first line, which may as well be a password
    headings: list[str]
    tags: list[str]
    links: list[str]  # the notes it links to, as written
    prose: str
    code: str
    code_languages: list[str]
    urls: list[str]


def outline(text: str, *, org: bool = False) -> Outline:
    front, body = split_front_matter(text)
    properties = read_properties(front)
    fences = FENCE.findall(body) if "```" in body or "~~~" in body or org else []
    body = FENCE.sub("\n", body) if fences else body
    heading = ORG_HEADING if org else HEADING
    headings = [plain(found) for found in heading.findall(body)]
    prose = MARKUP.sub(" ", URL.sub(" ", heading.sub("", body)))

    title, is_section = " ".join(_strings(properties.get("title"))), False
    if not title and (first := heading.search(body)) and first.start() < 300:
        # In Obsidian the file's name is the title, and a note may open with a section.
        is_section = bool(properties) and first[0].startswith("##")
        title, headings = ("", headings) if is_section else (headings[0], headings[1:])
    tags = [tag for key in TAG_KEYS for value in _strings(properties.get(key)) for tag in re.split("[,，]", value)]
    tags += [tag for group in ORG_TAGS.findall(body) for tag in group.split(":")] if org else TAG.findall(prose)
    summary = [value for key in ("description", "summary", "aliases") for value in _strings(properties.get(key))]
    return Outline(
        title=title or ("" if is_section else _first_line_as_title(prose)),
        title_is_guessed=not title,
        headings=headings,
        tags=list(dict.fromkeys(filter(None, (tag.strip("#[] ") for tag in tags)))),
        links=WIKILINK.findall(front + prose) + LOCAL_LINK.findall(body),
        prose="\n".join([*summary, prose] if properties else [front, prose]),
        code="\n".join(fence[2] or fence[4] for fence in fences),
        code_languages=sorted({(fence[1] or fence[3]).lower() for fence in fences} - {""}),
        urls=URL.findall(body),
    )


def split_front_matter(text: str) -> tuple[str, str]:
    found = FRONT_MATTER.match(text)
    return (found[1], text[found.end() :]) if found else ("", text)


def read_properties(front: str) -> dict[str, object]:
    """The front matter, with every value as text. Broken front matter has no properties."""
    if not front.strip() or len(front) > MAX_FRONT_MATTER:
        return {}
    import yaml

    try:
        found = yaml.load(front, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError, ValueError):
        return {}
    return {str(key).lower(): value for key, value in found.items()} if isinstance(found, dict) else {}


def is_pinned(text: str) -> bool:
    """`archive: false` holds even in front matter that is otherwise broken."""
    head = text.lstrip()
    return bool(PINNED.search(head[:1000] if head.startswith("#+") else split_front_matter(head)[0]))


def plain(line: str, longest: int = 300) -> str:
    """A line without its Markdown."""
    return " ".join(re.sub(r"[*`\[\]]|~~|==|\s#+$", "", MARKUP.sub("", line[:longest])).split())


def _first_line_as_title(prose: str) -> str:
    """Plain-text notes often open with a short line that is no sentence."""
    first, _, rest = prose.strip().partition("\n")
    line = plain(first)
    looks_like_title = rest and 1 < len(line) <= 60 and line[0].isalnum() and line[-1] not in ".,:;。，：；"
    is_list = all(len(other.encode()) < 16 and other[:1].isalpha() for other in rest.split("\n", 3)[:3] if other)
    return line if looks_like_title and (rest[0] in "\n=-" or (len(line) <= 30 and not is_list)) else ""


def _strings(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
