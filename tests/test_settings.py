import pytest

from note_archiver.archiver import Archiver
from note_archiver.errors import ArchiverError
from note_archiver.notes.config import user_config_text
from note_archiver.settings import load_settings, save_model
from note_archiver.state import config_file
from tests.folders import write

FILE = ".note-archiver.toml"


def test_flag_then_environment_then_folder_then_user(root, monkeypatch):
    write(config_file().parent, {config_file().name: 'model = "user"\nguidance = "user"\ninbox = "User"'})
    write(root, {FILE: 'guidance = "folder"'})
    assert (Archiver(root).settings.model, Archiver(root).settings.guidance) == ("user", "folder")
    monkeypatch.setenv("NOTE_ARCHIVER_MODEL", "environment")
    assert Archiver(root, model=None).settings.model == "environment"
    assert Archiver(root, model="flag").settings.model == "flag"
    assert Archiver(root, model="none").settings.model == ""
    assert Archiver(root).settings.inbox == ("User",)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_settings_saved_by_notepad_are_read(root, encoding):
    write(root, {FILE: 'guidance = "文件夹的名字请用中文，按项目分类"\r\n'.encode(encoding)})
    assert Archiver(root).settings.guidance == "文件夹的名字请用中文，按项目分类"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('model = "x"', "model cannot be set by a notes folder"),
        ('base_url = "http://example.org"', "base_url cannot be set by a notes folder"),
        ('encoder = "x/y"', "encoder cannot be set by a notes folder"),
        ("extra_body = { top_k = 1 }", "extra_body cannot be set by a notes folder"),
        ('api_key = "x"', "NOTE_ARCHIVER_API_KEY"),
        ('inbx = "x"', "Did you mean inbox"),
        ("inbox = “x”", "straight quotes"),
        ("guidance = 3", "guidance: Input should be a valid string"),
        ('[[rules]]\nfolder = "x"', "rules #1: a rule needs a tag"),
        ('[[rules]]\ntag = "x"', "rules #1 folder: Field required"),
        ('[[rules]]\nfolder = "x"\ntag = "y"\ninbox = "z"', "above the first"),
        ('encodings = ["klingon"]', "encodings"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_fix(root, content, message):
    write(root, {FILE: content})
    with pytest.raises(ArchiverError, match=message) as error:
        Archiver(root)
    assert FILE in str(error.value)


def test_saving_a_model_keeps_the_rest_of_the_file(root):
    write(config_file().parent, {config_file().name: '# mine\n[[rules]]\nfolder = "A"\ntag = "a"\n'})
    save_model(user_config_text(), "tiny", "localhost:1234")
    assert "# mine" in user_config_text()
    assert (Archiver(root).settings.model, Archiver(root).settings.rules[0].folder) == ("tiny", "A")


def test_spaces_pasted_from_a_web_page_are_spaces():
    pasted = '\xa0model\u3000=\xa0"a\xa0b"'
    assert load_settings(pasted).model == "a\xa0b"
    save_model(pasted, "c", "")
    assert load_settings(config_file().read_text("utf-8")).model == "c"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("extra_body = { messages = [] }", "cannot set messages"),
        ("extra_body = { tools = [] }", "cannot set tools"),
        ("extra_body = { store = true }", "cannot set store"),
        ('[extra_body]\ntop_k = 1\nignore = ["Mine/"]', "Settings go above"),
        ("extra_body = { since = 2020-01-01 }", "JSON cannot carry"),
        ("extra_body = 3", "valid dictionary"),
    ],
)
def test_extra_body_cannot_change_what_a_request_means(content, message):
    with pytest.raises(ArchiverError, match=message):
        load_settings(content)


def test_saving_a_model_keeps_it_out_of_extra_body():
    save_model("[extra_body]\nenable_thinking = false\n", "tiny", "localhost:1234")
    settings = load_settings(user_config_text())
    assert settings.model == "tiny"
    assert settings.extra_body == {"enable_thinking": False}
