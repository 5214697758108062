"""New folders, placed and numbered as the user's own are."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from note_archiver.notes.names import bare_name, folded, lineage, parent, top_level
from note_archiver.notes.systems import is_decimal, placed
from note_archiver.plan.scheme import Scheme


def in_users_system(
    scheme: Scheme, before: Scheme, on_disk: Collection[str], guesses: Callable[[], Mapping[str, str | None]]
) -> Scheme:
    """With the topics that are new since `before` moved to their place. `guesses` gives each note's best folder."""
    taken = {step for folder in (*on_disk, *before.folders) for step in lineage(folder)}
    known = set(map(folded, taken))
    members = defaultdict(list)
    for path, proposal in scheme.proposals.items():
        if folded(top_level(proposal.folder)) not in known:
            members[top_level(proposal.folder)].append(path)
    best = guesses() if members and is_decimal(taken) else {}
    proposals = dict(scheme.proposals)
    for topic, paths in sorted(members.items()):
        folder = placed(topic, taken, filter(None, map(best.get, paths)))
        beside = sorted(other for other in taken if parent(other) == parent(folder))
        if folder != topic:
            folder = next((other for other in beside if bare_name(other) == folded(topic)), folder)
        taken.add(folder)
        for path in paths:
            proposals[path] = proposals[path]._replace(folder=folder + proposals[path].folder.removeprefix(topic))
    return replace(scheme, proposals=proposals)
