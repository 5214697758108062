"""File and folder names: which are the same, which are legal, and which say nothing."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable

from note_archiver.errors import ArchiverError
from note_archiver.notes.text import UNPRINTABLE

PLAN_NAME = "ARCHIVE_PLAN.md"
PLAN_STAMP = re.compile(r"^<!-- note-archiver plan (\d+) (\w+) -->", re.MULTILINE)
TEXT_SUFFIXES = {".md", ".markdown", ".mdown", ".mkd", ".mdx", ".txt", ".text", ".org"}
MAX_NAME_BYTES = 255
FORBIDDEN = re.compile(r'[<>:"/\\|?*#^\[\]\t]|%%')  # by Windows, macOS or Obsidian
FILLER = re.compile(
    r"untitled|unnamed|unbenannt|sans titre|sin título|без названия|无标题|無題|제목 없음"
    r"|未命名|新建(?:文本)?|文本文档|文档|文件"
    r"|笔记|草稿|临时|备份|副本|随手记|待整理|杂"
    r"|(?<![a-z])(?:new|text|doc(?:ument)?|file|notes?|draft|te?mp|test|copy|final|old|misc|stuff|scratch|asdf\w*"
    r"|(\w)\1+|[a-z]{2}(?=\d+$)|[a-z](?![+#]))(?![a-z])|[0-9a-f]{32}"
)


def folded(path: str) -> str:
    """Equal for names that macOS or Windows would not tell apart."""
    return path.lower() if path.isascii() else composed(path).casefold()


def composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def top_level(path: str) -> str:
    return path.partition("/")[0]


def base(path: str) -> str:
    return path.rpartition("/")[2]


def stem(path: str) -> str:
    return posixpath.splitext(base(path))[0]


def bare_name(folder: str) -> str:
    """A folder's name without the number or emoji that people put on it for ordering."""
    return re.sub(r"^[\W\d_]+|[\W_]+$", "", folded(base(folder)))


def suffix(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def lineage(folder: str) -> list[str]:
    """`a/b/c` gives `a`, `a/b` and `a/b/c`."""
    parts = folder.split("/") if folder else []
    return ["/".join(parts[: depth + 1]) for depth in range(len(parts))]


class FolderSpellings:
    """`photos` and `Photos` are one folder on many disks, so a folder keeps the spelling that it had first."""

    def __init__(self, known: Iterable[str]) -> None:
        self._exact = {step for folder in known for step in lineage(folder)}
        self._first = {folded(folder): folder for folder in sorted(self._exact, reverse=True)}

    def of(self, typed: str) -> str:
        folder = ""
        for name in filter(None, typed.split("/")):
            wanted, new = join(folder, name), join(folder, composed(name))
            folder = wanted if wanted in self._exact else self._first.setdefault(folded(wanted), new)
        return folder


def name_problem(name: str) -> str | None:
    """Why a new file or folder cannot have this name."""
    from pathvalidate import is_valid_filename

    if found := FORBIDDEN.search(name) or UNPRINTABLE.search(name):
        return f"contains {found[0]!r}, which Windows, macOS or Obsidian cannot use"
    if name.startswith("."):
        return "would be hidden"
    if len(name.encode()) > MAX_NAME_BYTES:
        return f"is longer than {MAX_NAME_BYTES} bytes"
    if name != name.strip() or not is_valid_filename(name, platform="universal"):
        return "is not allowed on Windows"
    return None


def new_name(path: str, rename: str | None) -> str:
    """A new name that is typed without the extension keeps it. Only plain text may become Markdown."""
    if not rename or rename == base(path):
        return base(path)
    name = composed(rename.strip())
    if suffix(name) != suffix(path) and (suffix(path), suffix(name)) != (".txt", ".md"):
        name += posixpath.splitext(path)[1]
    if problem := name_problem(name) or ("is the plan's" if folded(name) == folded(PLAN_NAME) else None):
        raise ArchiverError(f"the new name {name} {problem}")
    return name


def legal_name(wish: str, length: int = 60) -> str:
    """The nearest legal name, or '' if there is none."""
    name = " ".join(FORBIDDEN.sub(" ", UNPRINTABLE.sub(" ", wish)).split())
    if len(name) > length:
        name = name[: length + 1].rsplit(" ", 1)[0][:length]
    name = name.strip(" .,，。：、-")
    return "" if name_problem(name) else name


def tells(path: str, title: str) -> bool:
    """A name such as `undo-a-commit.md` needs no title beside it."""
    return "".join(filter(str.isalnum, title.lower())) in "".join(filter(str.isalnum, base(path).lower()))


def says_nothing(path: str) -> bool:
    """True of `a1.md`, `Untitled 3.md` and `新建文本文档.txt`; not of a date or a Zettelkasten id."""
    name = folded(stem(path))
    if re.search(r"\d{4}[-_.年]?\d\d[-_.月]?\d\d", name) and not re.search("[0-9a-f]{32}", name):
        return False
    return not re.search(r"[^\W\d_]", FILLER.sub(" ", name.replace("_", " ")))
