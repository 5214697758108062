"""Why an encoder cannot be used."""

from note_archiver.reasons import Cause


class EncoderFault(Cause):
    NOT_LOADED = "could not be loaded"
    INCOMPLETE = "has no tokenizer.json and onnx/model.onnx"
    NO_FOLDER = "is set to a folder that does not exist"
    NOT_DOWNLOADED = "could not be downloaded"
