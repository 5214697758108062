"""The one list of commands. It imports nothing, so that the entry point can tell a command from a folder at once."""

# Each command is the function of that name in this module of `note_archiver.cli`.
COMMANDS = {
    "plan": "planning",
    "apply": "moving",
    "undo": "moving",
    "history": "moving",
    "search": "searching",
    "related": "searching",
    "forget": "searching",
    "watch": "watching",
    "demo": "extras",
    "completion": "extras",
}
COMPLETION_VARIABLE = "_NOTE_ARCHIVER_COMPLETE"
