"""File and folder names: which are the same, which are legal, and which say nothing."""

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
# Folders that macOS, or their app, shows as one document.
PACKAGE_NAME = re.compile(
    r"""
    .+\.(?: rtfd | textbundle | scriv | pages | numbers | key | epub | ulysses | story
          | oo3 | ooutline | graffle | mindnode | curio | dtbase2 | qvlibrary | qvnotebook | qvnote | vpdoc
          | app | bundle | framework | docset | xcodeproj | xcworkspace | playground
          | photoslibrary | band | logicx | fcpbundle | sparsebundle )
    """,
    re.VERBOSE,
)
HASH = re.compile(r"(?<![0-9a-z])(?=[0-9]*[a-f])(?=[a-f]*[0-9])[0-9a-f]{8,}(?![0-9a-z])|[0-9a-f]{32}")
DATE = re.compile(r"\d{4}[-_.年]?\d\d[-_.月]?\d\d")
FILLER = re.compile(
    r"""
    untitled | unnamed | unbenannt | sans[ ]titre | sin[ ]título | без[ ]названия | 无标题 | 無題 | 제목[ ]없음
    | 未命名 | 新建(?:文本)? | 文本文档 | 文档 | 文件 | 笔记 | 草稿 | 临时 | 备份 | 副本 | 随手记 | 待整理 | 杂
    | (?<![a-z])
      (?: new | text | doc(?:ument)? | file | notes? | draft | te?mp | test | copy | final | old | misc | stuff
        | scratch | asdf\w*
        | (\w)\1+          # qq, aaa
        | [a-z](?![+\#])   # one letter, but not C++
      )
      (?![a-z])
    """,
    re.VERBOSE,
)
# Short terms of letters and digits, which would otherwise pass for filler. Case counts: `B2` is a term, `b2` is not.
TERM = re.compile(
    r"""
    (?<![A-Za-z0-9])
    (?: [A-UW-Z]\d{1,4}                     # S3, B12; V2 is a version
      | [A-Za-z]?\d{1,4}[A-Za-z]{1,2}       # 401k, 3D, K8s, i18n
      | ^(?!1111|1234)[12]\d{3}$            # 1984, 1099
      | \d+x\d+ | s3 | d3 | b12 | q[1-4] | p0 | [vV]8 | x11 | x64 | x86 | h26[45]
      | ^[CR]$ | ^(?:AAA|WWW|PPP)$
      | ^(?!12345|(\d)\1{3})\d{5}$          # 12306, a postcode
    )
    (?![A-Za-z0-9])
    """,
    re.VERBOSE,
)


def folded(path: str) -> str:
    """Equal for names that macOS or Windows would not tell apart."""
    return path.lower() if path.isascii() else composed(path).casefold()


def typed_key(typed: str) -> str:
    """As `folded`, for a folder that was typed in a setting: `.\\Inbox\\` gives `inbox`."""
    names = typed.strip().replace("\\", "/").split("/")
    return folded("/".join(name for name in names if name not in ("", ".")))


def composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def top_level(path: str) -> str:
    return path.partition("/")[0]


def base(path: str) -> str:
    return path.rpartition("/")[2]


def stem(path: str) -> str:
    return _split_extension(path)[0]


def bare_name(folder: str) -> str:
    """A folder's name without the number or emoji that people put on it for ordering."""
    return re.sub(r"^[\W\d_]+|[\W_]+$", "", folded(base(folder)))


def name_words(folder: str) -> str:
    """The words of a folder's name, with no numbers or marks: `04_Work (old)` gives `work old`."""
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=\d)年", "", folded(base(folder)))))


def suffix(path: str) -> str:
    return _split_extension(path)[1].lower()


def _split_extension(path: str) -> tuple[str, str]:
    """As `posixpath.splitext` does to the name, in a fraction of its time."""
    name = base(path)
    start, dot, extension = name.rpartition(".")
    return (start, dot + extension) if start.strip(".") else (name, "")


def is_package(folder: str) -> bool:
    return bool(PACKAGE_NAME.fullmatch(folded(base(folder))))


def package_of(path: str) -> str | None:
    """The package, such as `Bread.rtfd`, that this file is a part of."""
    return next(filter(is_package, lineage(parent(path))), None)


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def is_within(path: str, folder: str) -> bool:
    """Whether the path is the folder's own, or lies below it."""
    return f"{path}/".startswith(f"{folder}/")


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
            wanted = join(folder, name)
            if wanted in self._exact:
                folder = wanted
            else:
                folder = self._first.setdefault(folded(wanted), join(folder, composed(name)))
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
    becomes_markdown = suffix(path) == ".txt" and suffix(name) == ".md"
    if suffix(name) != suffix(path) and not becomes_markdown:
        name += _split_extension(path)[1]
    if problem := name_problem(name):
        raise ArchiverError(f"the new name {name} {problem}")
    if folded(name) == folded(PLAN_NAME):
        raise ArchiverError(f"the new name {name} is the plan's")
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
    return _letters(title) in _letters(base(path))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, folded(text)))


def says_nothing(path: str) -> bool:
    """True of `a1.md`, `Untitled 3.md` and `新建文本文档.txt`; not of `K8s.md`, a date or a Zettelkasten id."""
    name = HASH.sub(" ", folded(stem(path)))
    if DATE.search(name) or TERM.search(stem(path)):
        return False
    rest = FILLER.sub(" ", name.replace("_", " "))
    return not any(map(str.isalpha, rest))
