# /// script
# requires-python = ">=3.11"
# dependencies = ["bertopic>=0.17,<1"]
# ///
"""BERTopic with its defaults on a flat folder. Prints each note's topic as JSON.

It has an environment of its own, because it brings PyTorch and needs an older `tokenizers` than we do.
"""

import json
import sys
from pathlib import Path

from bertopic import BERTopic

notes = sorted(Path(sys.argv[1]).glob("*.md"))
topics, _ = BERTopic().fit_transform([note.read_text("utf-8") for note in notes])
print(json.dumps({note.name: topic for note, topic in zip(notes, topics, strict=True)}))
