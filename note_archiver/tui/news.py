"""The line that says what a step did, and what followed from it."""

from dataclasses import dataclass

from rich.cells import cell_len
from textual.content import Content
from textual.widget import Widget

from note_archiver.events import plural
from note_archiver.notes.text import printable
from note_archiver.plan.line import LEFT_IN_PLACE
from note_archiver.plan.versions import PlanVersion, Revision
from note_archiver.tui.widgets.rows import fitted

KEY_STYLE = "bold $text-accent"
LEAST_DEED = 12  # cells. With less room the deed is left out.


@dataclass(frozen=True)
class News:
    deed: str = ""
    outcome: str = ""
    keys: tuple[tuple[str, str], ...] = ()
    is_failure: bool = False


def outcome(deed: str, revision: Revision) -> News:
    followed = len(revision.followed)
    left = sum(change.folder is LEFT_IN_PLACE for change in revision.changes)
    unsure = len(revision.changes) - followed - left
    if revision.is_own_step:
        deed = " ".join([deed, *_folder_changes(deed, revision)])
        words = f"{plural(followed, 'note')} placed"
    elif revision.after.baseline.archive and not followed:  # nothing is sorted there, so none is expected to
        return News(deed, keys=(("u", "undo"), ("a", "apply")))
    else:
        words = f"{plural(followed, 'more note')} followed" if followed else "No other note followed"
    if unsure and revision.is_own_step:
        words += f", {unsure:,} unsure"
    if left and revision.is_own_step:
        words += f", {left:,} left"
    can_show = revision.changes if revision.is_own_step else followed
    keys = (("f", "show"), ("u", "undo")) if can_show else (("u", "undo"),)
    return News(deed, f"{words}.", keys)


def folders_in(version: PlanVersion) -> list[str]:
    return list(dict.fromkeys(section.plain_folder for section in version.document.sections if section.folder))


def _folder_changes(deed: str, revision: Revision) -> list[str]:
    before = folders_in(revision.before)
    after = folders_in(revision.after)
    new = [folder for folder in after if folder not in before]
    gone = [folder for folder in before if folder not in after and folder not in deed]
    if new:
        return [f"New: {', '.join(new)}."]
    return [f"Gone: {', '.join(gone)}."] if gone else []


class NewsLine(Widget):
    """On a narrow screen the deed gives way, so that the outcome and the keys are always seen."""

    def __init__(self, otherwise: News) -> None:
        super().__init__()
        self.otherwise = otherwise
        self._news = otherwise

    def show(self, news: News) -> None:
        self._news = self.otherwise if news == News() else news
        self.refresh()

    def render(self) -> Content:
        news = self._news
        parts = [Content.styled(printable(news.outcome), "$text-error" if news.is_failure else "bold")]
        parts += [Content.assemble(" ", (key, KEY_STYLE), f" {label}") for key, label in news.keys]
        rest = Content(" ").join(part for part in parts if part.plain)
        room = self.size.width - rest.cell_length - 1
        if not news.deed or room < min(LEAST_DEED, cell_len(news.deed)):
            return rest
        return Content.assemble(fitted(news.deed, room).rstrip(), " ", rest)
