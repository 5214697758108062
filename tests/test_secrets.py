import pytest
from hypothesis import given
from hypothesis import strategies as st

from note_archiver.notes.note import HEAD, MAX_MASKED, TAIL, Note
from note_archiver.notes.outline import outline
from note_archiver.notes.secrets import HIDDEN, is_password_list, mask, name_holds_secret
from tests.folders import about, entries, tidy, write
from tests.secret_samples import HARMLESS, WRITTEN, unmarked


@pytest.mark.parametrize(
    ("line", "secret"),
    [
        ("wifi password: correct horse", "correct horse"),
        ("My password is hunter2", "hunter2"),
        ("**Password:** swordfish", "swordfish"),
        ("## Password\n\nswordfish\n", "swordfish"),
        ("路由器密码是 abcd", "abcd"),
        ("密码：天王盖地虎", "天王盖地虎"),
        ("| site | password |\n|--|--|\n| bank | swordfish |", "swordfish"),
        ("# Passwords\n\n- Bank savings account: sunflower", "sunflower"),
        ("Seed phrase\n\nabandon ability able", "ability"),
        ("Bank login: me / Hunter2!x9 for savings", "Hunter"),
        ("Home wifi: Tr0ub4dor&3 for guests", "Tr0ub"),
        ("User,Password,Site\nme,sunflower,bank", "sunflower"),
        ("账号 me 密码 woaini", "woaini"),
        ("curl -u admin:sunflower example.org", "sunflower"),
        ("mysql -u root -pS3cretPw9 budget", "S3cret"),
        ("export DB_PASS=swordfish", "swordfish"),
        ("key sk-proj-" + "a1B2" * 8, "a1B2"),
        ("postgres://me:swordfish@db.example.org/x", "swordfish"),
        ("-----BEGIN RSA PRIVATE KEY-----\nabc\ndef\n-----END RSA PRIVATE KEY-----", "def"),
        ("card 4111 1111 1111 1111 ok", "4111"),
        ("身份证11010519491231002X号", "1949"),
        ("电话13800138000。", "0013"),
        ("call +44 20 7946 0958", "7946"),
        ("call (212) 555-0142", "0142"),
    ],
)
def test_secrets_are_masked(line, secret):
    assert secret not in mask(line)


@pytest.mark.parametrize("sample", WRITTEN, ids=range(len(WRITTEN)))
def test_a_secret_is_withheld_however_it_is_written_and_wherever_it_stands(sample):
    text, secrets = unmarked(sample)
    for note in (text, f"# Errands\n\nWater the ferns before noon.\n\n{text}\n"):
        assert [secret for secret in secrets if secret in mask(note)] == []


@pytest.mark.parametrize("text", HARMLESS, ids=range(len(HARMLESS)))
def test_talk_about_passwords_code_and_ordinary_numbers_stay(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("We arrive at six. The password is tall grass. Really.\nBring tea.", "We arrive at six. [hidden]\nBring tea."),
        (
            "# Flat\n## Passwords\nowl\n### Old\nfox\n## Rent\nMay",
            "# Flat\n## Passwords\n[hidden]\n[hidden]\n[hidden]\n## Rent\nMay",
        ),
        (
            "Trip\n\nPassword:\nowl\n\nWe leave on the first train.",
            "Trip\n\nPassword:\n[hidden]\n\nWe leave on the first train.",
        ),
    ],
)
def test_what_surrounds_a_secret_stays(text, masked):
    assert mask(text) == masked


def test_front_matter_with_a_secret_can_still_be_read():
    assert outline(mask("---\npassword: tall grass\ntags: [home]\n---\nRouter")).tags == ["home"]


@given(
    st.lists(st.sampled_from([*"\n #-|:İ密码，", "password", "pin", " is ", "```", "---", "a1B2", "1234"]), max_size=30)
)
def test_masking_only_takes_text_away(pieces):
    text = "".join(pieces)
    position = 0
    for fragment in mask(text).split(HIDDEN):
        position = text.index(fragment, position) + len(fragment)


@pytest.mark.parametrize("name", ["Passwords", "my_bank_logins", "passwords-2024", "API keys", "账号密码", "密碼本"])
def test_a_note_named_as_a_list_of_passwords_is_withheld_whole(name):
    assert Note.of(f"{name}.txt", "The library one is quiet owl.").masked == HIDDEN


@pytest.mark.parametrize(
    "name",
    ["Password managers", "hashing-passwords", "密码学", "Wifi", "20240315103000", "Soup " + "0a1b2c3d" * 4, "K8s"],
)
def test_other_names_neither_hold_nor_announce_a_secret(name):
    assert not is_password_list(name)
    assert not name_holds_secret(name)


@pytest.mark.parametrize("name", ["wifi password quietowl", "door-code-4471", "门锁密码648200", "Call 13800138000"])
def test_a_name_can_hold_a_secret(name):
    assert name_holds_secret(name)


@pytest.mark.parametrize("length", [HEAD + 10, HEAD + 3 * TAIL, MAX_MASKED + TAIL])
def test_shortening_a_long_note_does_not_part_a_secret_from_its_label(length):
    text = "Fern.\n" * (length // 6) + "## Passwords\n" + "- quietowl\n" * (TAIL // 5)
    note = Note.of("long.md", text)
    assert "Passwords" not in note.text
    assert "quietowl" in note.text
    assert "quietowl" not in note.masked


@pytest.mark.parametrize("path", ["Passwords/Library.md", "Inbox/密码/图书馆.md", "Logins/Town/Library.md"])
def test_a_note_in_a_folder_of_passwords_is_withheld_whole(path):
    assert Note.of(path, "The library one is quiet owl.").masked == HIDDEN


def test_a_note_that_is_put_among_passwords_is_no_longer_quoted_from_the_cache(root):
    write(root, {**tidy("Garden", "Music"), "Inbox/beds.md": about("Garden", 40), "Inbox/Passwords/": ""})
    assert entries(root)["Inbox/beds.md"].quote
    (root / "Inbox/beds.md").rename(root / "Inbox/Passwords/beds.md")
    assert not entries(root)["Inbox/Passwords/beds.md"].quote
