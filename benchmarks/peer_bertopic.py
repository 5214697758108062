# /// script
# requires-python = ">=3.11"
# dependencies = ["bertopic>=0.17,<1"]
# ///
"""BERTopic on flat folders. Prints a line of JSON for each, with every note's topic.

It has an environment of its own, because it brings PyTorch and needs an older `tokenizers` than we do.
"""

import json
import sys
from functools import cache
from pathlib import Path

from bertopic import BERTopic
from hdbscan import HDBSCAN
from sentence_transformers import SentenceTransformer
from umap import UMAP

encoder = cache(SentenceTransformer)


def with_defaults(texts):
    return BERTopic().fit_transform(texts)[0]


def tuned(texts):
    """Sized to the pile, multilingual where the notes need it, and with no note left as an outlier."""
    whole = "".join(texts)
    is_english = len(whole.encode()) < 1.05 * len(whole)
    embedder = encoder("all-MiniLM-L6-v2" if is_english else "paraphrase-multilingual-MiniLM-L12-v2")
    embeddings = embedder.encode(texts)
    reducer = UMAP(min(15, len(texts) // 3), n_components=5, min_dist=0.0, metric="cosine", random_state=0)
    model = BERTopic(
        umap_model=reducer,
        hdbscan_model=HDBSCAN(max(2, round(len(texts) ** 0.5 / 3)), cluster_selection_method="leaf"),
        embedding_model=embedder,
    )
    topics = model.fit_transform(texts, embeddings)[0]
    if -1 in topics and len(set(topics)) > 1:
        return model.reduce_outliers(texts, topics, strategy="embeddings", embeddings=embeddings)
    return topics


sort = tuned if sys.argv[1] == "tuned" else with_defaults
for folder in sys.argv[2:]:
    notes = sorted(Path(folder).glob("*.md"))
    topics = sort([note.read_text("utf-8") for note in notes])
    print(json.dumps({note.name: int(topic) for note, topic in zip(notes, topics, strict=True)}))
