"""People's own systems of folders: PARA, Johnny.Decimal, and folders that are simply numbered."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from note_archiver.notes.names import bare_name, base, join, lineage, parent, top_level

PROJECTS_NAME = re.compile(
    r"(?:(?:active|current|my|work|personal|side) )?(?:projects?|projekte|projets|proyectos)|项目|專案|プロジェクト"
)
AREAS_NAME = re.compile(r"areas?(?: of responsibility)?|bereiche|领域|領域")
RESOURCES_NAME = re.compile(r"resources?|ressourcen|资源|資源|资料")
NUMBERED = re.compile(r"(?P<number>\d{1,3})(?P<gap>[ ._-]{1,3})(?=[^\W\d])|(?P<tight>\d{1,3})(?=[\u4e00-\u9fff])")
AREA = re.compile(r"(?P<digit>\d)0[-–](?P=digit)9[ _]")  # Johnny.Decimal's `10-19 Life`
CATEGORY = re.compile(r"(?P<number>\d\d)[ _]")  # `11 Health`
ID = re.compile(r"(?P<category>\d\d)\.(?P<number>\d\d)(?P<gap>[ _])")  # `11.01 Dentist`
MIN_NUMBERED = 2
NUMBERED_SHARE = 0.6


def holds_projects(folder: str) -> bool:
    return bool(PROJECTS_NAME.fullmatch(bare_name(folder)))


def may_hold_inbox(folder: str) -> bool:
    """Whether an inbox in this folder is for all notes, and not one project's own."""
    if not folder or bare_name(folder) == "para":
        return True
    names = folder.split("/")
    if AREA.match(names[0]):
        return len(names) <= 2
    return all(name.startswith(("00", "0 ", "0_", "0-", "0.")) for name in names)


def para_folder(folders: Collection[str]) -> str | None:
    """The folder that Projects stands in beside Areas or Resources. It is '' for the top."""
    with_projects = {parent(folder) for folder in folders if holds_projects(folder)}
    others = (folder for folder in folders if AREAS_NAME.fullmatch(bare_name(folder)) or _is_resources(folder))
    return min(with_projects.intersection(map(parent, others)), key=len, default=None)


def is_decimal(folders: Iterable[str]) -> bool:
    return any(map(_is_category, folders))


def placed(name: str, folders: Collection[str], nearest: Iterable[str] = ()) -> str:
    """Where a new topic's folder goes. `nearest` are the folders that its notes are most like, one for each."""
    if is_decimal(folders):
        return _in_category(name, folders, nearest)
    home = para_folder(folders)
    if home is not None:
        beside = sorted(folder for folder in folders if parent(folder) == home)
        home = next(filter(_is_resources, beside), home)
    return numbered(name, home or "", folders)


def numbered(name: str, home: str, folders: Collection[str]) -> str:
    """A new folder in `home`, with the next number if its neighbours have them."""
    names = [base(folder) for folder in folders if parent(folder) == home]
    marks = sorted(filter(None, map(NUMBERED.match, names)), key=_number)
    if len(marks) < max(MIN_NUMBERED, NUMBERED_SHARE * len(names)):
        return join(home, name)
    numbers = list(map(_number, marks))
    digits = min(len(mark["number"] or mark["tight"]) for mark in marks)
    in_sequence = [number for number in numbers if set(str(number)) != {"9"} or number - 1 in numbers] or [0]
    step = next(step for step in (100, 10, 1) if all(number % step == 0 for number in in_sequence))
    following = in_sequence[-1] + step
    while following in numbers:
        following += 1
    gap = Counter(mark["gap"] or "" for mark in marks).most_common(1)[0][0]
    return join(home, f"{following:0{digits}}{gap}{name}")


def _in_category(name: str, folders: Collection[str], nearest: Iterable[str]) -> str:
    """The next id in the category that the notes are most like."""
    categories = sorted(folder for folder in folders if _is_category(folder))
    votes = Counter(step for folder in nearest for step in lineage(folder) if step in categories)
    category = max(reversed(categories), key=lambda folder: votes[folder])
    number = base(category)[:2]
    ids = [found for folder in folders if parent(folder) == category and (found := ID.match(base(folder)))]
    following = max((int(found["number"]) for found in ids), default=0) + 1
    gap = ids[0]["gap"] if ids else base(category)[2]
    return join(category, f"{number}.{following:02}{gap}{name}")


def _is_category(folder: str) -> bool:
    return parent(folder) == top_level(folder) and bool(AREA.match(folder) and CATEGORY.match(base(folder)))


def _is_resources(folder: str) -> bool:
    return bool(RESOURCES_NAME.fullmatch(bare_name(folder)))


def _number(mark: re.Match[str]) -> int:
    return int(mark["number"] or mark["tight"])
