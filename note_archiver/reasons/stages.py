"""What the program is busy with."""

from note_archiver.reasons import Cause


class Stage(Cause):
    LISTING = "Listing files"
    READING = "Reading notes"
    FINDING_LINKS = "Finding links"
    CHECKING_LINKS = "Checking links"
    STUDYING = "Studying notes"
    ENCODING = "Weighing meaning"
    DOWNLOADING = "Downloading {name}, once (MB)"
    LEARNING = "Learning your folders"
    FINDING_TOPICS = "Finding topics"
    ASKING_MODEL = "Waiting for the model"
    WRITING_PLAN = "Writing the plan"
    WAITING_TURN = "Waiting for another note-archiver in this folder"
    MOVING = "Moving notes"
    MOVING_BACK = "Moving notes back"
