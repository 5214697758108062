"""A link's new path, written the way the old one was."""

import json
import os
import posixpath
import re
from collections.abc import Iterator
from urllib.parse import quote

from note_archiver.notes.layout import ON_DISK, Route
from note_archiver.notes.links import Link, url_path
from note_archiver.notes.names import base, folded, parent

MUST_ESCAPE = {
    "url": r"""[\s()<>#?%"'|`\\]|&(?=#?\w+;)""",
    "angle": r"[<>#%|`\\]",
    "html": r"""[<>#?%"'|]|&(?=#?\w+;)""",
}


def paths_to(target: str, source: str, link: Link, route: Route, root: str) -> Iterator[str]:
    """Ways to say `target` from `source`, the one nearest to the link's own style first."""
    if target.lower().endswith(".md") and not link.target.lower().endswith(".md"):
        yield from _paths_to(target[:-3], source, link, route, root)
    yield from _paths_to(target, source, link, route, root)


def _paths_to(target: str, source: str, link: Link, route: Route, root: str) -> Iterator[str]:
    ending = "/" if link.target.endswith("/") else ""
    if route == "absolute":
        scheme = found[0] if (found := ON_DISK.match(link.target)) else ""
        home = os.path.expanduser("~").replace(os.sep, "/")
        shown_root = f"~{root.removeprefix(home)}" if link.target[len(scheme) :].startswith("~") else root
        yield f"{scheme}{shown_root}/{target}{ending}"
    elif route == "rooted":
        yield ("/" if link.target.startswith("/") else "") + target + ending
    elif route == "named":
        yield from [target] if "/" in link.target else [base(target), target]
    relative = posixpath.relpath(f"/{root}/{target}", f"/{root}/{parent(source)}")
    needs_dot = (
        link.target.startswith("./") or link.syntax == "wiki" or (link.syntax == "org" and link.target[0] == ".")
    )
    if not (needs_dot or ":" in relative.partition("/")[0]) or relative.startswith("../"):
        yield relative + ending
    yield f"./{relative}{ending}"


def spelled(link: Link, path: str, *, ascii_only: bool = False) -> str:
    """What takes the place of the link's path and tail."""
    path = re.sub(r"[\[\]]", r"\\\g<0>", path) if link.syntax == "org" else path
    text = _escaped(link, path, ascii_only) if link.syntax in MUST_ESCAPE else path + _tail(link, path)
    return json.dumps(text, ensure_ascii=False)[1:-1] if link.in_json else text


def _tail(link: Link, path: str) -> str:
    """A link that showed its target gets a label, so that the note reads as before."""
    if link.syntax == "org":
        return f"{link.tail}[{link.written}]" if link.shows_target else link.tail
    if link.shows_target:
        label = " > ".join([link.written, *filter(None, link.tail.strip().split("#"))])
        return link.tail + ("\\|" if link.in_table else "|") + label
    heading, _, label = link.tail.partition("|")
    is_idle_label = label == " > ".join([path, *filter(None, heading.rstrip("\\").strip().split("#"))])
    return heading.rstrip("\\") if is_idle_label else link.tail


def _escaped(link: Link, path: str, ascii_only: bool) -> str:
    separator = "\\" if "/" not in link.written and "/" in link.target and "\\" in link.written else "/"
    as_written = {folded(url_path(part)): part for part in link.written.split(separator)}
    pattern = MUST_ESCAPE[link.syntax]
    if link.syntax == "url" and " " in link.written and "\\ " not in link.written:
        pattern = pattern.replace(r"\s", "")  # Typora allows spaces
    if link.syntax != "url" and "%20" in link.written:
        pattern += "| "
    if ascii_only or re.search(r"%[c-fC-F]", link.written):
        pattern += r"|[^\x00-\x7f]"

    def escape(part: str) -> str:
        kept = as_written.get(folded(part), "")
        if url_path(kept) == part and (kept.isascii() or not ascii_only):
            return kept
        return re.sub(pattern, lambda found: quote(found[0], safe="", errors="surrogateescape"), part)

    return separator.join(map(escape, path.split("/")))
