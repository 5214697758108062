"""What a note says of itself: finished, active, pinned, for reference, or tied to its time."""

import re

from note_archiver.archiving.catalogue import Record
from note_archiver.archiving.projects import KIND_KEYS, PROJECT_KEYS
from note_archiver.notes.names import bare_name, folded, lineage, name_words, parent, stem
from note_archiver.notes.properties import named_by
from note_archiver.notes.systems import holds_projects
from note_archiver.notes.written_dates import date_in_name
from note_archiver.plan.model import Evidence

STATUS_KEYS = ("status", "state", "project status", "project_status", "project-status", "状态", "狀態", "项目状态")
FINISHED_FLAGS = ("archived", "is_archived", "isarchived", "done", "completed", "已归档", "已完成")
PIN_FLAGS = ("pinned", "pin", "ispinned", "starred", "favorite", "favourite", "置顶", "收藏")
DEADLINE_KEYS = ("due", "deadline", "due date", "due_date", "scheduled", "attendees", "截止日期")
TRUE = ("true", "yes", "是")
FINISHED = re.compile(
    r"""
    done | completed? | finished | closed | cancell?ed | abandoned | dropped | archived | shipped | resolved
    | obsolete | superseded | won[ ]?t[ ](?:do|fix)
    | erledigt | abgeschlossen | terminé | terminado | completado
    | 已?(?:完成|结束|結束|完结|取消|归档|歸檔|关闭|放弃|废弃|结项) | 完了
    """,
    re.VERBOSE,
)
ACTIVE = re.compile(
    r"""
    active | in[ ]?progress | ongoing | doing | wip | current | started | next | in[ ]review | aktiv | en[ ]cours
    | 进行中 | 進行中 | 活跃 | 处理中
    """,
    re.VERBOSE,
)
REFERENCE = re.compile(
    r"""
    resources? | references? | evergreen | permanent(?:[ ]notes?)? | zettel(?:kasten)? | wiki | library | recipes?
    | knowledge(?:[ ]base)? | people | contacts | cheat[ ]?sheets?
    | 资源 | 資源 | 资料 | 参考(?:资料)? | 知识库 | 永久笔记 | 菜谱
    """,
    re.VERBOSE,
)
PASSING = re.compile(
    r"""
    \b (?: meetings? | minutes | agenda | stand[ ]?ups? | to[ ]?dos? | tasks? | drafts? | scratch | te?mp | sprints?
         | itinerary | (?:shopping|packing)[ ]list ) \b
    | 会议 | 纪要 | 待办 | 草稿 | 临时 | 周报 | 日报 | 行程
    """,
    re.VERBOSE,
)


def why_finished(record: Record) -> Evidence | None:
    if is_active(record):
        return None
    statuses = [pair for pair in record.values(STATUS_KEYS) if FINISHED.fullmatch(_words(pair[1]))]
    flags = [pair for pair in record.values(FINISHED_FLAGS) if folded(pair[1]) in TRUE]
    for key, value in statuses + flags:
        return Evidence.of_property(record.path, key, value)
    for tag in _status_tags(record):
        if FINISHED.fullmatch(_words(tag.rpartition("/")[2])):
            return Evidence(record.path, "tag", tag)
    return None


def has_status(record: Record) -> bool:
    return bool(record.values(STATUS_KEYS) or _status_tags(record)) or is_active(record)


def is_active(record: Record) -> bool:
    statuses = [part for _, value in record.values(STATUS_KEYS) for part in value.split(",")]
    statuses += [tag.rpartition("/")[2] for tag in _status_tags(record)]
    if any(ACTIVE.fullmatch(_words(status)) for status in statuses):
        return True
    is_tagged = any(folded(tag) in ("active", "进行中") for tag in record.facts.tags)
    return is_tagged or any(folded(value) in TRUE for _, value in record.values(["active"]))


def is_pinned(record: Record) -> bool:
    if record.facts.must_stay or "pinned" in map(folded, record.facts.tags):
        return True
    return any(folded(value) in TRUE for _, value in record.values(PIN_FLAGS))


def is_reference(record: Record) -> bool:
    labels = [*map(bare_name, lineage(parent(record.path))), *_labels(record)]
    return any(map(REFERENCE.fullmatch, labels))


def is_of_its_time(record: Record) -> bool:
    """Whether age tells against it: minutes, tasks and a project's notes date, and a recipe does not."""
    folders = lineage(parent(record.path))
    if record.facts.has_open_tasks or date_in_name(record.path) or any(map(holds_projects, folders)):
        return True
    if record.values([*STATUS_KEYS, *DEADLINE_KEYS, *PROJECT_KEYS]):
        return True
    labels = [*map(name_words, [*folders, stem(record.path)]), *_labels(record)]
    return any(PASSING.search(label) or label == "project" for label in labels)


def _labels(record: Record) -> list[str]:
    return [_words(label) for label in (*record.facts.tags, *(value for _, value in record.values(KIND_KEYS)))]


def _status_tags(record: Record) -> list[str]:
    """Such as `#status/done`. A bare `#done` is as likely to be about one line."""
    return [tag for tag in record.facts.tags if "/" in tag and folded(tag.partition("/")[0]) in STATUS_KEYS]


def _words(value: str) -> str:
    """Without the emoji, numbers and marks that people put around a status."""
    return " ".join(re.findall(r"[^\W\d_]+", folded(named_by(value))))
