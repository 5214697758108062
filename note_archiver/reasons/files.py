"""Why a file cannot be read, or is left where it is."""

from note_archiver.reasons import Cause


class Unread(Cause):
    BINARY = "binary, not text"
    IRREGULAR = "not a regular file"
    TOO_LARGE = "larger than the limit of {megabytes} MB"
    OUTSIDE = "{problem}"
    VANISHED = "vanished before it could be read"
    FAILED = "cannot be read: {error}"
    UNOPENED = "cannot be opened: {error}"
    TOO_DEEP = "nested deeper than the limit of {depth} folders"
    NOT_DOWNLOADED = "in the cloud, not downloaded"
    SYMLINK = "a symbolic link, not followed"


class Unlisted(Cause):
    HIDDEN = "{name} would be hidden"
    TEMPORARY = "{name} is the name of a temporary or system file"
    CONFLICT_COPY = "{name} is the name of a sync client's conflict copy"
    PACKAGE = "{name} is one document, not a folder for notes"


class Owned(Cause):
    TEMPLATE = "a template"
    ATTACHMENT_FOLDER = "in an attachment folder"
    JOURNAL = "a daily note or journal"
    PACKAGE = "part of {name}, which is one document"
    NOTION_PAGE = "part of a Notion page"
    ARCHIVED = "in an archive or the trash"
    SITE = "part of a site or vault that {app} finds by its paths"
    KEPT_OUT_OF_GIT = "git ignores it here, and a move could let it be committed"
    FOLDER_NOTE = "named like a folder, so it is that folder's own note"
    HUB = "other notes link to it as their category"
    INDEX = "a README or index"
    DRAWING = "a drawing"
    OTHER_VAULT = "part of a code repository or another vault"
    REPOSITORY = "part of a code repository"
    ATTACHMENT = "an attachment of the notes that link to it"
    NOT_A_NOTE = "not a kind of file that is sorted; if one note uses it, it goes with that note"
    UNPRINTABLE_NAME = "its name has characters that a plan cannot hold; rename it"


class Outside(Cause):
    REST_OF_VAULT = "the rest of the Obsidian vault, which is the better folder to choose"
    REST_OF_REPOSITORY = "it is outside the notes folder, and links to a file that would move"
    SITE = "{app} finds its pages by their paths"


class Misconfigured(Cause):
    INBOX_MISSING = "The inbox setting names {inbox}, but there is no such folder."
    INBOX_MISSPELT = "The inbox setting names {inbox}, but there is no such folder. Did you mean {folder}?"
