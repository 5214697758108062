"""Archive and trash folders. What is in them is finished, so a new note that resembles it does not belong there."""

import re
from collections.abc import Collection

from note_archiver.notes.names import lineage, name_words, parent

LIBRARY_SHARE = 0.9  # of all filed notes
ARCHIVE_NAME = re.compile(
    r"""
    (?:[xz]+[ ]?)?                                        # sorts it last: `zz Archive`
    (?: (?!internet|web|national)(?:.+[ ])?(?:archive[sd]?|old)    # `Archive`, `Work archive`, `Work (old)`
      | (?:archived|archive[ ]of)[ ].+
      | (?:archive|old|past|done|completed|finished|closed|inactive|retired)
        (?:[ ](?:projects?|notes|stuff|files|work|jobs?|tasks|items|clients|courses|vault|versions))?
      | deprecated | obsolete | outdated | attic | graveyard | cold[ ]storage
      | archiv | archiviert | erledigt | archivo | archivados? | archivio | arquivo | archief | arkiv | archiwum | архив
      | .*(?:归档|歸檔|存档|封存|アーカイブ|아카이브)
      | (?:已?归档|已?歸檔|已完成|已结束|[旧舊]的?)(?:项目|專案|笔记|筆記|文件|资料|区)?
      | 完成 | 完了 | 已?(?:废弃|过期) | 보관함
    )
    """,
    re.VERBOSE,
)
TRASH_NAME = re.compile(
    r"""
    (?:[xz]+[ ]?)?
    (?: trash(?:ed|[ ]?can|[ ]bin)? | recycle[ ]bin | rubbish | junk | to[ ]delete
      | (?:recently[ ])?deleted(?:[ ](?:items|notes|files))?
      | papierkorb | corbeille | papelera | cestino | lixeira | корзина
      | 回收站 | 垃圾[箱桶] | 废纸篓 | (?:已|待|最近)删除 | ゴミ箱 | ごみ箱 | 휴지통
    )
    """,
    re.VERBOSE,
)
# Only at the top: further down it is as likely a subject, as in `Linux/Backup`.
BACKUP_NAME = re.compile(r"(?:[xz]+ ?)?(?:backups?|bak|[备備]份)")
# Beside one of these, an archive is an archive however large it has grown.
CURRENT_NAME = re.compile(r"(?:active|current)(?: .+)?|projects?|areas?|项目|领域|進行中|进行中")


def archive_folders(folders: Collection[str], filed: Collection[str]) -> set[str]:
    """The folders that are an archive or a trash, or lie in one."""
    words = {folder: name_words(folder) for folder in folders}
    trash = {folder for folder in folders if TRASH_NAME.fullmatch(words[folder])}
    archives = {folder for folder in folders if ARCHIVE_NAME.fullmatch(words[folder])}
    archives |= {folder for folder in folders if not parent(folder) and BACKUP_NAME.fullmatch(words[folder])}
    if archives:
        kept = [path for path in filed if trash.isdisjoint(lineage(parent(path)))] if trash else filed
        with_current_work = {parent(folder) for folder in folders if CURRENT_NAME.fullmatch(words[folder])}
        outermost = {folder for folder in archives if archives.isdisjoint(lineage(parent(folder)))}
        for folder in outermost:
            if parent(folder) not in with_current_work and _is_library(folder, kept or folders):
                archives.remove(folder)
    named = archives | trash
    return {folder for folder in folders if not named.isdisjoint(lineage(folder))}


def in_named_archive(folder: str) -> bool:
    """By names alone, as for a folder that is not on disk."""
    names = map(name_words, lineage(folder))
    return any(ARCHIVE_NAME.fullmatch(name) or TRASH_NAME.fullmatch(name) for name in names)


def _is_library(folder: str, paths: Collection[str]) -> bool:
    """Some people file everything under `Archive`. With no notes filed yet, the `paths` are those of the folders."""
    prefix = f"{folder}/"
    inside = sum(path == folder or path.startswith(prefix) for path in paths)
    return inside >= LIBRARY_SHARE * len(paths)
