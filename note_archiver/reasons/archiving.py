"""Why a note is retired or spared, and what is amiss with a rule."""

from note_archiver.reasons import Cause


class Retired(Cause):
    FINISHED = "finished"
    STALE = "stale"
    REFERENCE = "old, but kept for reference"
    BROUGHT_BACK = "you brought it back before"
    HOLDS_PINNED = "a note in it is pinned or marked active"
    HOLDS_IGNORED = "it holds ignored files, which might not be ignored once it has moved"


class Spared(Cause):
    ACTIVE = "old, but marked active"
    PINNED = "pinned"
    LINKED = "old, but {path} links to it and has changed lately"
    LINKED_UNNAMED = "old, but a note that may be in use links to it"


class Directed(Cause):
    PROJECT_PROPERTY = "names this project"
    PROJECT_LINK = "links to this project"
    NO_DATE = "your rule needs its date, which is unknown"
    CIRCLE = "your rules would send it round in a circle"
    EXPORT_ID = "its name ends in an export id"


class RuleRemark(Cause):
    NO_FOLDER = "Rule {number} is for notes within {within}, but there is no such folder."
    NO_PROPERTY = "Rule {number} needs the property {name}, which none of the notes that it reaches has."
    GUESS = "{remark} Did you mean {name}?"


class AgeRemark(Cause):
    UNKNOWN = (
        "Ages are unknown for {notes}, since a clone, a copy or a sync gave the files one date. "
        "None of those is called old. A date in the front matter or in the name would count."
    )
    NOTHING = "Nothing is finished or stale."
    NOTHING_OLDER = "Nothing is finished, or unused and older than {age}."


class Export(Cause):
    EVERNOTE = "an Evernote export; convert it to Markdown first, with Yarle or Obsidian's Importer"
    EVERNOTE_FOUND = "{path} is {what}."
