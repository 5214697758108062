"""Watch mode on 10,000 filed notes: delay, idle CPU, memory over 1,000 arrivals, and a burst."""

import argparse
import subprocess
import time
from statistics import median

import psutil

from benchmarks.rig import TOOL, grown, scratch, sorted_notes

SETTLE = 3.0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="a folder of sorted notes; it is only read")
    notes = sorted_notes(parser.parse_args().folder)
    with scratch(filed=grown(notes, 10_000)) as root:
        command, started = [*TOOL, "watch", root, "--settle", str(SETTLE)], time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as watcher:
            try:
                watcher.stderr.readline()
                print(f"start: {time.perf_counter() - started:.1f} s", flush=True)
                measure(root, notes, watcher)
            finally:
                watcher.terminate()


def measure(root, notes, watcher):
    process = psutil.Process(watcher.pid)

    def arrive(count, seed):
        """Seconds from their settling to the last decision."""
        for note in grown(notes, count, seed):
            (root / note.name).write_text(note.text, "utf-8")
        started = time.perf_counter()
        for _ in range(count):
            watcher.stdout.readline()
        return time.perf_counter() - started - SETTLE

    delays = [arrive(1, seed) for seed in range(1, 8)]
    print(f"one settled note: median {median(delays):.2f} s, worst {max(delays):.2f} s", flush=True)
    print(f"idle CPU over a minute: {process.cpu_percent(interval=60):.2f}%", flush=True)
    memory = [process.memory_info().rss >> 20]
    for seed in range(10, 20):
        arrive(100, seed)
        memory.append(process.memory_info().rss >> 20)
    print("MiB after each 100 arrivals:", *memory, flush=True)
    print(f"5,000 at once: {arrive(5000, 20):.0f} s")


if __name__ == "__main__":
    main()
