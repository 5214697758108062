"""A link's new path, written the way the old one was."""

import json
import posixpath
import re
from collections.abc import Iterator
from urllib.parse import quote

from note_archiver.notes.layout import Layout, Route
from note_archiver.notes.names import base, composed, folded, parent
from note_archiver.notes.syntax.link import Link, url_path

MUST_ESCAPE = {
    "url": r"""[\s()<>#?%"'|`\\]|&(?=#?\w+;)""",
    "angle": r"[<>#%|`\\]",
    "html": r"""[<>#?%"'|]|&(?=#?\w+;)""",
}
ESCAPED_NON_ASCII = re.compile(r"%[c-fC-F]")


def paths_to(target: str, source: str, link: Link, route: Route, layout: Layout) -> Iterator[str]:
    """Ways to say `target` from `source`, the one nearest to the link's own style first."""
    shows_extension = folded(link.target).rstrip("/").endswith(".md")
    ending = "/" if link.target.endswith("/") else ""
    spellings = [target]
    if folded(target).endswith(".md") and not shows_extension:
        spellings.insert(0, target[: -len(".md")])
    for spelling in spellings:
        for path in _paths_to(spelling, source, link, route, layout):
            yield path + ending


def _paths_to(target: str, source: str, link: Link, route: Route, layout: Layout) -> Iterator[str]:
    if route == "absolute":
        yield f"{layout.root_as_written(link)}/{target}"
    elif route == "rooted":
        yield f"/{target}" if link.target.startswith("/") else target
    elif route == "named":
        if "/" not in link.target:
            yield base(target)
        yield target
    if link.syntax in ("source", "filter"):
        return
    relative = posixpath.relpath(f"/{layout.root}/{target}", f"/{layout.root}/{parent(source)}")
    if relative.startswith("../") or not _needs_dot(link, relative):
        yield relative
    yield f"./{relative}"


def _needs_dot(link: Link, relative: str) -> bool:
    if link.syntax == "wiki" or link.target.startswith("./"):
        return True
    if link.syntax in ("org", "bare") and link.target.startswith("../"):
        return True  # without it, Org would look for a heading, and an import for a package
    return ":" in relative.partition("/")[0]  # it would pass for a scheme


def spelled(link: Link, path: str, *, ascii_only: bool = False) -> str:
    """What takes the place of the link's path and tail."""
    if link.syntax in MUST_ESCAPE:
        text = _as_url(link, path, ascii_only)
    elif link.syntax == "obsidian":
        text = quote(path, safe="/" if "/" in link.written else "", errors="surrogateescape")
    elif link.syntax == "org":
        text = _as_org_link(link, path)
    elif link.syntax == "wiki":
        text = path + _wikilink_tail(link, path)
    elif link.syntax in ("source", "filter"):
        text = composed(path)  # as Obsidian has every path
    else:
        text = path
    return json.dumps(text, ensure_ascii=False)[1:-1] if link.in_json else text


def _as_org_link(link: Link, path: str) -> str:
    """A link that showed its target gets a label, so that the note reads as before."""
    label = f"[{link.written}]" if link.shows_target else ""
    return re.sub(r"[\[\]]", r"\\\g<0>", path) + link.tail + label


def _wikilink_tail(link: Link, path: str) -> str:
    """A link that showed its target gets a label, and loses one that only repeats what it would show."""
    if link.shows_target:
        bar = "\\|" if link.in_table else "|"
        return link.tail + bar + _shown(link.written, link.tail)
    heading, _, label = link.tail.partition("|")
    heading = heading.rstrip("\\")
    return heading if label == _shown(path, heading) else link.tail


def _shown(path: str, heading: str) -> str:
    """What Obsidian shows for a wikilink with no label."""
    return " > ".join([path, *filter(None, heading.strip().split("#"))])


def _as_url(link: Link, path: str, ascii_only: bool) -> str:
    """Each name that the old path had keeps its spelling."""
    is_from_windows = "\\" in link.written and "/" not in link.written and "/" in link.target
    separator = "\\" if is_from_windows else "/"
    old_spellings = {folded(url_path(name)): name for name in link.written.split(separator)}
    unsafe = _unsafe_characters(link, ascii_only)

    def escaped(name: str) -> str:
        old = old_spellings.get(folded(name), "")
        if url_path(old) == name and (old.isascii() or not ascii_only):
            return old
        return re.sub(unsafe, lambda found: quote(found[0], safe="", errors="surrogateescape"), name)

    names = [escaped(name) for name in path.split("/")]
    if url_path(separator.join(names)) != path:  # a backslash would pass for an escape
        separator = "/"
    return separator.join(names)


def _unsafe_characters(link: Link, ascii_only: bool) -> str:
    pattern = MUST_ESCAPE[link.syntax]
    if link.syntax == "url" and " " in link.written and "\\ " not in link.written:
        pattern = pattern.replace(r"\s", "")  # Typora allows spaces
    if link.syntax != "url" and "%20" in link.written:
        pattern += "| "
    if ascii_only or ESCAPED_NON_ASCII.search(link.written):
        pattern += r"|[^\x00-\x7f]"
    return pattern
