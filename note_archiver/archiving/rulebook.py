"""Where the user's rules send a note. Following them never leads round in a circle, nor ever deeper."""

import difflib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from note_archiver.archiving.archive_folder import is_archive, with_earlier_notes
from note_archiver.archiving.catalogue import Record
from note_archiver.archiving.conditions import evidence_for, meets
from note_archiver.archiving.destinations import Template
from note_archiver.notes.names import FolderSpellings, folded, join, lineage, parent, typed_key
from note_archiver.notes.scan import Listing
from note_archiver.notes.survey import Survey
from note_archiver.plan.model import Entry, Evidence
from note_archiver.reasons import Reason
from note_archiver.reasons.archiving import Directed, RuleRemark
from note_archiver.reasons.sorting import Placed
from note_archiver.rule import BUILT_IN, Rule

MAX_STEPS = 8


@dataclass(frozen=True)
class Step:
    rule: Rule
    folder: str | None  # None if it needs a date that is unknown


class Rulebook:
    def __init__(self, rules: Sequence[Rule], listing: Listing, survey: Survey) -> None:
        self.rules = rules
        self._listing = listing
        self._survey = survey
        self._spellings = FolderSpellings(listing.folders if rules else ())
        self._is_archived = cache(partial(is_archive, listing=listing, survey=survey))

    def reaches(self, folder: str) -> bool:
        """Whether a rule is for the filed notes in this folder."""
        return any(rule.within and self._is_within(folder, rule) for rule in self.rules)

    def entry_for(self, record: Record, path: str = "", *, is_loose: bool = False) -> Entry | None:
        """For a note, or for the folder at `path` whose own note it is. None if no rule moves it."""
        path = path or record.path
        is_folder = path.endswith("/")
        start = parent(path.rstrip("/"))
        first = self._step(record, start, is_loose=is_loose, is_folder=is_folder)
        if first is None or (first.folder == start and not is_loose):
            return None
        if first.folder is None:
            return Entry(path, reason=Directed.NO_DATE(), by="rule")
        folder = self._last_stop(record, start, first.folder, is_folder)
        if folder is None:
            return Entry(path, reason=Directed.CIRCLE(), by="rule")
        if is_folder and f"{folded(folder)}/".startswith(folded(path)):
            return None  # as `Projects/{title}` would have it: it is there already
        if self._is_archived(folder):
            folder = with_earlier_notes(path, folder, self._listing)
        evidence = evidence_for(record, first.rule) or (Evidence(record.path, "rule", ""),)
        entry = Entry(path, folder, ticked=True, sure=True, confidence=1, by="rule")
        return replace(entry, reason=Placed.RULE(), evidence=evidence)

    def remarks(self, records: Collection[Record], *, of_filed: bool) -> Iterator[Reason]:
        """On what may be misspelt. `records` are the filed or the loose notes that the rules were tried on."""
        folders = {folded(folder): folder for folder in self._listing.folders}
        for number, rule in enumerate(self.rules, 1):
            if bool(rule.within) != of_filed:
                continue
            within = typed_key(rule.within)
            if within and within not in folders:
                close = [folders[key] for key in difflib.get_close_matches(within, folders, n=1)]
                yield _guessing(RuleRemark.NO_FOLDER(number=number, within=rule.within), close)
                continue
            reached = [record for record in records if self._is_for(rule, parent(record.path), record.path)]
            known = {key for record in reached for key in record.facts.properties}
            for key in (key.strip().lower() for key in rule.property):
                if key not in known and (close := difflib.get_close_matches(key, known, n=1, cutoff=0.75)):
                    yield _guessing(RuleRemark.NO_PROPERTY(number=number, name=key), close)
            for key in Template(rule.folder).properties:
                if key not in known and any(meets(record, rule) for record in reached):
                    close = [f"{{{name}}}" for name in difflib.get_close_matches(key, [*BUILT_IN, *known], n=1)]
                    yield _guessing(RuleRemark.NO_PROPERTY(number=number, name=f"{{{key}}}"), close)

    def _last_stop(self, record: Record, start: str, folder: str, is_folder: bool) -> str | None:
        """Another rule may reach the note where it arrives. It goes to the end at once, if there is one."""
        visited = {start}
        for _ in range(MAX_STEPS):
            step = self._step(record, folder, is_loose=False, is_folder=is_folder)
            if step is None or step.folder is None or step.folder == folder:
                return folder
            visited.add(folder)
            if step.folder in visited:
                return None
            folder = step.folder
        return None

    def _step(self, record: Record, here: str, *, is_loose: bool, is_folder: bool) -> Step | None:
        """By the first rule that the note meets."""
        for rule in self.rules:
            template = Template(rule.folder)
            applies = self._is_within(here, rule) if rule.within else is_loose
            if is_folder and not (rule.property or rule.tag):
                continue  # one note's age or name says nothing of the rest
            if not (applies and template.can_name(record) and meets(record, rule)):
                continue
            if not is_loose and self._is_home(record, here, rule, template):
                return Step(rule, here)
            if template.needs_date and record.created is None:
                return Step(rule, None)
            folder = self._spellings.of(template.filled(record, here))
            if not template.properties or self._is_open(folder, template):
                return Step(rule, folder)
        return None

    def _is_for(self, rule: Rule, folder: str, path: str) -> bool:
        return self._is_within(folder, rule) if rule.within else self._survey.is_loose(path)

    def _is_within(self, folder: str, rule: Rule) -> bool:
        """An archive is reached only by a rule that names it."""
        within = typed_key(rule.within)
        if within and within not in lineage(folded(folder)):
            return False
        return not self._is_archived(folder) or self._is_archived(self._spellings.of(within))

    def _is_home(self, record: Record, here: str, rule: Rule, template: Template) -> bool:
        """Whether the note is in the rule's folder already, or in a subfolder that the user made of that."""
        within = typed_key(rule.within)
        below = [folder for folder in lineage(here) if folded(folder) not in lineage(within)]
        return any(template.has_led_to(folder, record) for folder in (here, *below))

    def _is_open(self, folder: str, template: Template) -> bool:
        """A note's own words must not lead it among the templates, into an ignored folder or onto a file."""
        if any(step in self._listing.files or step in self._listing.unopened for step in lineage(folder)):
            return False
        survey = self._survey
        is_meant = not survey.may_receive(template.fixed_part) or survey.is_archived(folder)
        return is_meant or (survey.may_receive(folder) and not survey.is_loose(join(folder, "note")))


def _guessing(remark: Reason, close: list[str]) -> Reason:
    return RuleRemark.GUESS(remark=remark, name=close[0]) if close else remark
