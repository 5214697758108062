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


class Owned(Cause):
    TEMPLATE = "a template"
    ATTACHMENT_FOLDER = "in an attachment folder"
    JOURNAL = "a daily note or journal"
    TEXTBUNDLE = "part of a TextBundle"
    NOTION_PAGE = "part of a Notion page"
    TRASH = "in the trash"
    FLAT_VAULT = "part of a {app} vault"
    INDEX = "a README or index"
    DRAWING = "a drawing"
    OTHER_VAULT = "part of a code repository or another vault"
    REPOSITORY = "part of a code repository"
    ATTACHMENT = "an attachment of the notes that link to it"
    NOT_A_NOTE = "not a kind of file that is sorted; if one note uses it, it goes with that note"
    UNPRINTABLE_NAME = "its name has characters that a plan cannot hold; rename it"


class Outside(Cause):
    REST_OF_VAULT = "the rest of the Obsidian vault, which is the better folder to choose"
