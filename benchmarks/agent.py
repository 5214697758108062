"""Try your own model on your own sorted notes. They are sent to that model."""

import argparse
import json
import subprocess

from benchmarks.rig import TOOL, agreement, plan, scratch, sorted_notes, top_folders

EXPECTED = ("read_file", "write_summary")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other options go to `plan`: --model, --base-url, --goal."
    )
    parser.add_argument("folder", help="a folder of sorted notes; it is only read")
    arguments, options = parser.parse_known_args()
    notes = sorted_notes(arguments.folder)
    with scratch(notes) as root:
        local = plan(root, "--model", "none")
        run = subprocess.run([*TOOL, "plan", root, "--json", *options], stdout=subprocess.PIPE, check=False)
    refined = json.loads(run.stdout or "{}")
    if not (usage := refined.get("usage")):
        parser.error("no model ran; name one with --model")
    print(
        "tool calls:",
        usage["tool_calls"],
        "| expected but not made:",
        [t for t in EXPECTED if t not in usage["tool_calls"]],
    )
    print(f"evidence accepted: {run.returncode == 0}, after {usage['refusals']} refusals")
    print(f"requests: {usage['requests']}, tokens in: {usage['input_tokens']:,}, out: {usage['output_tokens']:,}")
    before, after = (agreement(notes, top_folders(planned, notes)) for planned in (local, refined))
    print(f"AMI: {before:.3f} locally, {after:.3f} with the model")


if __name__ == "__main__":
    main()
