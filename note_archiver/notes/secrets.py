"""Passwords, keys and personal numbers, which must not reach a plan or a model."""

import re
from collections.abc import Iterator

HIDDEN = "[hidden]"
LABEL = (
    r"(?:pass(?:word|wort|wd|phrase|code)s?|(?<![a-z])(?:pass|pwd?|pin|cvv|cvc|psk)|secret|token|credentials?|logins?|wi-?fi"
    r"|(?:api|access|secret|private|licen[cs]e|product|recovery|auth|wi-?fi)[ _-]?(?:key|code)s?"
    r"|(?:seed|recovery) phrase|mnemonic|mot de passe|contraseña|пароль|パスワード|비밀번호"
    r"|密码|密碼|口令|密钥|秘钥|令牌|验证码|助记词)"
)
# Every label holds one of these, and they are much quicker to look for.
LABEL_HINT = re.compile(
    "pass|pw|pin|cv|psk|login|wi-?fi|secret|token|creden|key|code|phrase|mnemo|contras|парол|パス|비밀|密|令|钥|验|助"
)
MENTION = re.compile(LABEL, re.IGNORECASE)
EVERYDAY_WORDS = ("pass", "pin", "token", "secret", "login", "wifi", "wi-fi")
LABELLED = re.compile(
    rf"""{LABEL}(?:[*_"'`]*(?: (?:for|to|of) [^\n:=]{{1,30}}?)?"""
    r"""(?:[ \t]*[:=：|]|[ \t]+(?:is|was)\b|是|为|改成)[*_]*[ \t]*([^\n]+)"""
    r"""|[*_]*[:：]?[*_]*[ \t]*\n\s{0,9}(?:```\w*\n)?(?:[-*>] )?([!-~]{4,})[ \t]*$"""  # alone on the next line
    r"""|[ \t]*((?:(?=[!-~]{0,30}\d)|(?<=[码碼令] ))[!-~]{4,}))""",
    re.IGNORECASE | re.MULTILINE,
)
# Beside such a label, any jumble of letters and digits is taken for a password.
JUMBLE = re.compile(r"(?<![!-~])(?=[!-~]{0,63}\d)(?=[!-~]{0,63}[A-Za-z])(?!https?:)[!-~]{7,64}(?![!-~])")
SECRET_SECTION = re.compile(  # all that stands under a heading such as "Passwords"
    rf"^[#* \t]*+(?:\w+ |\w{{0,4}})({LABEL})[*:： \t]*\n((?:(?!#).*\n?)*+)", re.IGNORECASE | re.MULTILINE
)
PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]*-----|\Z)", re.DOTALL)
BY_SHAPE = re.compile(
    r"(?<![A-Za-z0-9])(?![A-Za-z]{0,11}+\s)(?:(?:"  # most places start a plain word, and are passed over at once
    r"(?:[sprw]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|AIza|AKIA|ASIA|LTAI|eyJ)(?=[\w.-]{0,99}[\dA-Z])[\w.-]{12,}"
    r"|(?=[A-Za-z+/]{0,31}\d)[A-Za-z0-9+/]{32,}={0,2}"  # a long run of base64 or hex
    r"|\d{17}[\dXx]|\d{4}(?:[ -]?\d{3,6}){2,4}(?<=[\d -]{13})|\d{3}-\d\d-\d{4}"  # ID and card numbers
    r"|[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){3,7}"  # IBAN
    r"|1[3-9]\d[ -]?\d{4}[ -]?\d{4}|\+\d[\d ()-]{7,16}\d|\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}"  # phone numbers
    r"|0\d{2,4}[ -]\d{3,4} ?-?\d{3,4}"
    r")(?![A-Za-z0-9])"
    r"|(?<=Bearer )[\w.~+/=-]{12,}|(?<=:)[^\s/:@]{1,99}(?=@[\w-]+[.:/])(?<!mailto:)"
    r"|(?<= -u )[^\s:]++:\S+)|(?<= -p)(?=\S*[A-Z\d])\S{5,}",  # on a command line
    re.ASCII,
)


def mask(text: str) -> str:
    pieces, end = [], 0
    for start, stop in sorted(span for span in _secret_spans(text) if span[0] < span[1]):
        if start >= end:
            pieces += [text[end:start], HIDDEN]
        end = max(end, stop)
    return "".join(pieces) + text[end:]


def _secret_spans(text: str) -> Iterator[tuple[int, int]]:
    for pattern in (PRIVATE_KEY, BY_SHAPE):
        yield from (found.span() for found in pattern.finditer(text))
    lowered = text.lower()
    if any(MENTION.search(lowered, max(0, at.start() - 12), at.end() + 12) for at in LABEL_HINT.finditer(lowered)):
        yield from (labelled := [found.span(found.lastindex or 0) for found in LABELLED.finditer(text)])
        if labelled or any(found[0].lower() not in EVERYDAY_WORDS for found in MENTION.finditer(text)):
            yield from (found.span() for found in JUMBLE.finditer(text))
        yield from (found.span(2) for found in SECRET_SECTION.finditer(text) if found[1].lower() not in EVERYDAY_WORDS)
        yield from _password_columns(text)


def _password_columns(text: str) -> Iterator[tuple[int, int]]:
    columns: set[int] = set()
    for line in re.finditer(r"^.*$", text, re.MULTILINE):
        cells = list(re.finditer(f"[^{marks[0]}]+", line[0])) if (marks := [m for m in "|\t," if m in line[0]]) else []
        yield from ((line.start() + c.start(), line.start() + c.end()) for i, c in enumerate(cells) if i in columns)
        columns = (
            columns | {i for i, cell in enumerate(cells) if MENTION.fullmatch(cell[0].strip(" *"))} if cells else set()
        )
