import pytest

from note_archiver.notes.secrets import mask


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


@pytest.mark.parametrize(
    "line",
    ["On 2024-03-15 at 10:30 we met.", "ISO 100 200 400 800", "Use f/1.8 on the 85mm.", "One pass over notes(2).md"],
)
def test_ordinary_numbers_are_not_masked(line):
    assert mask(line) == line
