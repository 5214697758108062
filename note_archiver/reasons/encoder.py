"""Why an encoder cannot be used."""

from note_archiver.reasons import Cause


class EncoderFault(Cause):
    NOT_LOADED = "could not be loaded"
    NO_RUNTIME = "needs onnxruntime, which is missing or does not load (on an Intel or older Mac, use Python 3.12)"
    INCOMPLETE = "has no tokenizer.json and onnx/model.onnx"
    NO_FOLDER = "is set to a folder that does not exist"
    NOT_DOWNLOADED = "could not be downloaded (where Hugging Face is blocked, as in China, set HF_ENDPOINT to a mirror)"
    NOT_MIRRORED = "could not be downloaded from the mirror in HF_ENDPOINT"
