"""How much you must say before the plan is the tree that you made: your folder names, then a few answers."""

import argparse
from math import nan
from statistics import mean

from benchmarks.rig import plan, scratch, sorted_notes, top_folders

ANSWERS = 20
AT_A_TIME = 5


def marks(planned, notes):
    """The share that is in its owner's folder, the share that is ticked, and the share of those that is right."""
    is_right = [folder == note.folder for folder, note in zip(top_folders(planned, notes), notes, strict=True)]
    ticked = {entry["path"] for entry in planned["notes"] if entry["ticked"]}
    when_ticked = [right for right, note in zip(is_right, notes, strict=True) if note.name in ticked]
    return mean(is_right), len(when_ticked) / len(notes), mean(when_ticked or [nan])


def into(folders):
    return [f"--into={folder}" for folder in folders]


def measure(notes):
    homes = {note.name: note.folder for note in notes}
    folders = sorted(set(homes.values()))
    left_out = folders[1::3]
    with scratch(notes) as root:
        with_fewer_names = plan(root, *into(folder for folder in folders if folder not in left_out))
        _, strangers_ticked, _ = marks(with_fewer_names, [note for note in notes if note.folder in left_out])

        planned = plan(root, *into(folders))
        named = marks(planned, notes)
        answered = []
        for _ in range(ANSWERS // AT_A_TIME):
            answered += planned["questions"][:AT_A_TIME]
            lines = (f"## {homes[path]}\n- [x] `{path}`\n" for path in answered)
            (root / "ARCHIVE_PLAN.md").write_text("".join(lines), "utf-8")
            planned = plan(root, "--refine", *into(folders))
    return [*named, strangers_ticked, *marks(planned, notes)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", help="folders of sorted notes; they are only read")
    print(f"by names: right, ticked, right when ticked; strangers ticked; after {ANSWERS} answers: the first three")
    for folder in parser.parse_args().folders:
        print(folder, *(f"{value:.2f}" for value in measure(sorted_notes(folder))), flush=True)


if __name__ == "__main__":
    main()
