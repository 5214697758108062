"""How close the plan comes to the folders that you made yourself."""

import argparse
import random
from collections import Counter
from math import nan
from statistics import mean

from benchmarks.rig import add_peer_option, agreement, bertopic, plan, scratch, sorted_notes, top_folders

FOLDS = 5


def sort(notes):
    with scratch(notes) as root:
        return top_folders(plan(root), notes)


def small_piles(notes, draws=20):
    sizes = Counter(note.folder for note in notes)
    folders = sorted(folder for folder in sizes if sizes[folder] >= 4)
    for draw in map(random.Random, range(draws if len(folders) >= 3 else 0)):
        yield [
            n for folder in draw.sample(folders, 3) for n in draw.sample([n for n in notes if n.folder == folder], 4)
        ]


def filing(notes):
    """(right, sure) for each note, when it and a fifth of the others are loose."""
    for fold in range(FOLDS):
        loose = notes[fold::FOLDS]
        with scratch(loose, [note for n, note in enumerate(notes) if n % FOLDS != fold]) as root:
            planned = plan(root)
        sure = {entry["path"] for entry in planned["notes"] if entry["sure"]}
        yield from (
            (folder == n.folder, n.name in sure) for n, folder in zip(loose, top_folders(planned, loose), strict=True)
        )


def paperless(notes):
    """The share that a classifier with paperless-ngx's settings gets right: word pairs into a default MLP."""
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.model_selection import KFold, cross_val_score
    from sklearn.neural_network import MLPClassifier
    from sklearn.pipeline import make_pipeline

    peer = make_pipeline(CountVectorizer(ngram_range=(1, 2), min_df=0.01), MLPClassifier(tol=0.01, random_state=0))
    return cross_val_score(peer, [note.text for note in notes], [note.folder for note in notes], cv=KFold(FOLDS)).mean()


def peers(notes, python):
    whole, *small = bertopic(python, "tuned", [notes, *small_piles(notes)])[1]
    return {"BERTopic sort": whole, "BERTopic small": mean(small or [nan]), "paperless right": paperless(notes)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", help="folders of sorted notes; they are only read")
    parser.add_argument("--cut", type=int, metavar="N", help="keep the first N characters of each note")
    add_peer_option(parser)
    arguments = parser.parse_args()
    for folder in arguments.folders:
        notes = [note._replace(text=note.text[: arguments.cut]) for note in sorted_notes(folder)]
        folders, filed = sort(notes), list(filing(notes))
        figures = {
            "sort AMI": agreement(notes, folders),
            "small AMI": mean([agreement(pile, sort(pile)) for pile in small_piles(notes)] or [nan]),
            "filed right": mean(right for right, _ in filed),
            "sure": mean(sure for _, sure in filed),
            "right when sure": mean([right for right, sure in filed if sure] or [nan]),
        } | (peers(notes, arguments.peer) if arguments.peer else {})
        print(f"{folder}, {len(notes)} notes:", ", ".join(f"{name} {value:.2f}" for name, value in figures.items()))
        print(
            "   ", ", ".join(f"{name or '(none)'} {size}" for name, size in Counter(folders).most_common()), flush=True
        )


if __name__ == "__main__":
    main()
