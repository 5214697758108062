"""What each mechanism of the engine buys: the change in each figure when it is switched off."""

import argparse
import random
from statistics import mean, stdev
from unittest.mock import patch

from benchmarks.quality import FOLDS, small_piles
from benchmarks.rig import agreement, scratch, sorted_notes
from note_archiver.events import silent
from note_archiver.notes.note import Note, digest_of
from note_archiver.plan.scheme import Scheme
from note_archiver.settings import load_settings
from note_archiver.sorting import tuning
from note_archiver.sorting.engine import Engine
from note_archiver.sorting.rules import Corrections
from note_archiver.sorting.vectors.encoder import Encoder
from note_archiver.sorting.vectors.memo import Memo

SWITCHES = {
    "subjects' cue words": {"SUBJECT_SHARE": 0, "TOPIC_SUBJECT_WEIGHT": 0},
    "embeddings": {"EMBEDDING_SHARE": 0, "AFFINITY_SHARE": 0, "TOPIC_EMBEDDING_WEIGHT": 0},
    "affinities in filing": {"AFFINITY_SHARE": 0},
    "latent space in filing": {"LATENT_SHARE": 0},
    "lone terms count less": {"LONE_TERM_WEIGHT": 1},
    "jottings' words count less": {"FULL_NOTE_TERMS": 1},
    "less trust in the multilingual encoder": {"MULTILINGUAL_WEIGHT": 1},
    "bonus across scripts": {"CROSS_SCRIPT_BONUS": 0},
    "pairwise clustering": {"SMALL_PILE": 0},
    "gathering under broad subjects": {"CLEAR_NAME": 99},
    "names ranked by meaning": {"NAME_MEANING_WEIGHT": 0},
    "variety of cue words": {"ENOUGH_CUES": 1},
    "themes name nothing": {"THEME_SHARE": 99},
    "common cue words count less": {"CUE_RARITY_POWER": 0},
    "novelty": {"NOVELTY_PENALTY": 0},
}
DRAWS = 2


def entries(loose, filed=()):
    """In this process, so that the table can be changed."""
    notes = [Note(note.name, note.text, digest_of(note.text)) for note in loose]
    examples = [Note(f"{note.folder}/{note.name}", note.text, digest_of(note.text)) for note in filed]
    folders = sorted({note.folder for note in filed})
    engine = Engine(notes, examples, folders, Corrections(), load_settings(""), silent)
    return engine.sort(engine.discover(Scheme(), {note.path for note in notes}))[0]


def top_folder(entry):
    return (entry.folder or "").partition("/")[0]


def name_similarity(notes, folders):
    """How near in meaning each note's folder name is to its owner's, by the multilingual encoder."""
    names = sorted({*folders, *(note.folder for note in notes)})
    encoder = Encoder(load_settings("").multilingual_encoder, tuning.TOKENS, silent)
    vectors = dict(
        zip(names, Memo().of_common(encoder, [name.replace("_", " ").lower() for name in names]), strict=True)
    )
    return mean(float(vectors[folder] @ vectors[note.folder]) for note, folder in zip(notes, folders, strict=True))


def from_scratch(piles):
    found = [(pile, list(map(top_folder, entries(pile)))) for pile in piles]
    return mean(agreement(*pair) for pair in found), mean(name_similarity(*pair) for pair in found)


def filing(notes):
    judged = []
    for fold in range(DRAWS):
        loose = notes[fold::FOLDS]
        filed = [note for place, note in enumerate(notes) if place % FOLDS != fold]
        judged += zip(loose, entries(loose, filed), strict=True)
    right = mean(top_folder(entry) == note.folder for note, entry in judged)
    return right, mean(entry.sure for _, entry in judged)


def strangers_ticked(notes):
    """Every third folder is taken away. Its notes should not be ticked for the others."""
    folders = sorted({note.folder for note in notes})
    kept = set(folders) - set(folders[1::3])
    found = entries(
        [note for note in notes if note.folder not in kept], [note for note in notes if note.folder in kept]
    )
    return mean(entry.ticked and top_folder(entry) in kept for entry in found)


def measure(notes):
    figures = {}
    most = [random.Random(draw).sample(notes, len(notes) * 9 // 10) for draw in range(DRAWS)]
    figures["AMI"], figures["names"] = from_scratch(most)
    figures["small AMI"], figures["small names"] = from_scratch(small_piles(notes))
    figures["right"], figures["sure"] = filing(notes)
    figures["strangers"] = strangers_ticked(notes)
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", help="two or more folders of sorted notes; they are only read")
    parser.add_argument("--only", metavar="TEXT", default="", help="just the mechanisms whose name has this")
    arguments = parser.parse_args()
    collections = [sorted_notes(folder) for folder in arguments.folders]
    with scratch():
        whole = [measure(notes) for notes in collections]
        print("all:", ", ".join(f"{name} {mean(each[name] for each in whole):.3f}" for name in whole[0]), flush=True)
        for mechanism, values in SWITCHES.items():
            if arguments.only in mechanism:
                with patch.multiple(tuning, **values):
                    without = [measure(notes) for notes in collections]
                print(f"without {mechanism}:", changes(whole, without), flush=True)


def changes(whole, without):
    """The mean change over the collections, and its standard error."""
    shown = []
    for name in whole[0]:
        differences = [after[name] - before[name] for before, after in zip(whole, without, strict=True)]
        if any(differences):
            shown.append(f"{name} {mean(differences):+.3f} ±{stdev(differences) / len(differences) ** 0.5:.3f}")
    return ", ".join(shown)


if __name__ == "__main__":
    main()
