"""Reasons are values that can be stored, and each has words of its own."""

import json
import subprocess
import sys
from string import Formatter

from note_archiver.reasons import Reason, _families
from note_archiver.reasons.sorting import Placed


def test_every_cause_is_distinct_and_comes_back_from_storage_with_its_words():
    for family in _families().values():
        assert len(family) == len(family.__members__), f"two members of {family.__name__} have the same words"
        for cause in family:
            reason = cause(**{name: 1 for _, name, _, _ in Formatter().parse(cause.value) if name})
            restored = Reason.restored(json.loads(json.dumps(reason.stored())))
            assert (restored, str(restored)) == (reason, str(reason))


def test_a_stored_reason_is_read_by_a_command_that_never_imported_its_family():
    script = f"from note_archiver.reasons import Reason; print(Reason.restored({Placed.RULE().stored()}))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "by your rule"
