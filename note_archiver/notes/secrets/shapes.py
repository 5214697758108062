"""The second net: values that need no label, since they look random or have a known form."""

import re
from collections.abc import Iterator

Span = tuple[int, int]

SEED_LENGTHS = (12, 15, 18, 21, 24, 25)

PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY.*?(?:-----END [A-Z ]{0,40}-----|\Z)", re.DOTALL)
# Each of these is withheld to the end of its line. The hint is a word that the line must hold, to save time.
COMMANDS = [
    ("sshpass", r"sshpass[ ]+-p"),
    (" -p", r"\b(?:mysql\w{0,9}|mariadb|7za?|unrar|rar)\b.{0,200}?[ ]-p[^\s`]"),
    (" -p", r"\b(?:login|mongo\w*)[ ].{0,200}?[ ]-p[ ]"),
    (" -P", r"\b(?:zip|unzip|sqlcmd|mosquitto_\w+|ipmitool)\b.{0,200}?[ ]-P[ ]"),
    ("redis-cli", r"redis-cli.{0,200}?[ ]-a[ ]"),
    (" -u", r"[ ]-u[ ]?['\"]?[\w.@-]{1,99}:[^\s$]"),
    ("--user", r"--user[ =]['\"]?[\w.@-]{1,99}:[^\s$]"),
    ("--", r"--(?:token|secret|pass)[ =][^\s$<-]"),
    ("passwd", r"(?<![^\n])(?=.{0,200}(?:chpasswd|passwd[ ]--stdin|htpasswd[ ]-\w*b))."),
    ("sudo -S", r"(?<![^\n])(?=.{0,200}\|[ ]?sudo[ ]-S)."),
    ("identified", r"(?i:identified[ ](?:with[ ]\w+[ ])?by[ ])"),
    ("bearer ", r"Bearer[ ][\w+/.=-]{12}"),
    ("akia", r"AKIA[A-Z0-9]{16}"),
    ("_key", r"_KEY[ ]?[=:][ ]?['\"]?[\w+/-]{8,}+(?![.(\[])"),
    (" / ", r"[ ]/[ ][A-Za-z]{2,40}[!@#$%&*]\w*[ ]*(?![^\n])"),
    (" / ", r"[ ]/[ ][A-Za-z]{4,40}\d{2,8}[ \r]*(?![^\n])"),
    (
        "with ",
        r"\b(?i:(?:opens?|unlock(?:s|ed)?|(?:en|de)crypt(?:s|ed)?|(?:sign|log)(?:ged|ed)?[ ]?in(?:to)?)\b)"
        r"[\w ]{0,40}?[ ]with[ ](?:['\"“‘]\w|[A-Za-z]{4,40}\d{2})",
    ),
    (" / ", r":[ ][\w.]{2,40}[_.\d][\w.]{0,40}[ ]/[ ][!-.0-~]{5,40}[ \r]*(?![^\n])"),
    (" use ", r"\b(?:I|[Ww]e)(?:[ ]\w+)?[ ]use[ ][A-Za-z]{4,40}\d{2,8}!?[ ]for[ ]"),
    ("requirepass", r"requirepass[ ]\S"),
    ("authorization", r"(?i:authorization['\"]?:[ ]?['\"]?(?:basic|bearer|token)[ ][\w+/.=-]{6})"),
    ("p:", r"[pP]:(?<![^\n *-][pP]:)(?<!\w[ ][pP]:)[ ]*\S++[ ]*(?![^\n])"),
    (" p:", r"\b[uU]:[ ]?\S{1,99}[ ,/]+[pP]:"),
]
COMMAND_PATTERNS = [(hint.lower(), re.compile(f"(?:{pattern}).*")) for hint, pattern in COMMANDS]
ADDRESS_WITH_SECRET = re.compile(
    r"""
    :// (?: [^\s/:@]{0,99} : (?!\d+/) \S{1,200}? @                                    # user:password@host
          | (?:hooks\.slack\.com | discord(?:app)?\.com/api/webhooks | api\.telegram\.org/bot)
          | [^\s?]{1,200} \? (?:\S{0,300}?&)? \w{0,20}(?:token|key|secret|sig|signature|pwd|password)=[\w%-]{4}
        ) \S*
    """,
    re.VERBOSE | re.IGNORECASE,
)
USER_AND_PASSWORD = re.compile(
    r"""
    (?: @[\w-]{1,60}\.[a-z.]{2,20}+ (?: [ ]?/[ ] | [ ]/ | [ ]\|[ ] | :[ ]? | -{2,4} )    # me@example.org / tulip
        (?! [\w.-]+[@/] | \d{1,5}\b | [~/] ) [!-~]{4,99} [ \t]* (?=$|[(（,，])
      | @[\w-]{1,60}\.[a-z.]{2,20}+ [\s,/]{1,4} (?=[!-~]{0,40}\d) (?=[!-~]{0,40}[A-Za-z]) [!-.0-?A-~]{6,40} [ \t]* $
    ) .*
    """,
    re.VERBOSE | re.MULTILINE,
)
ADMIN_AND_PASSWORD = re.compile(
    r"""
    (?:admin|root) (?<![!-~]admin) (?<![!-~]root)                        # not within a path
    (?: [ ]/[ ][!-~]{4}                                                  # admin / tulip
      | [/:] (?=[A-Za-z@!#]{0,20}\d) [\w@!#]{5,}+ (?![/.:-])             # admin/tulip42
    ) .*
    """,
    re.VERBOSE,
)
PERSONAL_NUMBER = re.compile(
    r"""
    (?=[\d(+A-Z]) (?<![\w./=-])
    (?: \d{17}[\dXx] | \d{3}-\d\d-\d{4} | [A-Z][12]\d{8} | [A-Z]{2}(?:[ ]?\d\d){3}[ ]?[A-D]      # China, US, Taiwan, UK
      | [3-6]\d{14,18} | [2-6]\d{3}(?:[ -]\d{4}){3}(?:[ -]\d{1,3})? | 3\d{3}[ -]\d{6}[ -]\d{5}  # cards
      | [A-Z]{2}\d\d(?:[ ]?[A-Z0-9]{4}){3,7}(?:[ ]?\d{1,3})?                                    # IBAN
      | 1[3-9]\d[ -]?\d{4}[ -]?\d{4} | \+\d[\d ()-]{7,16}\d | \(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}   # phones
      | 0[1-9]\d{1,3}[ -]\d{3,4}[ -]?\d{3,4} | 0[79]\d{8,9}
      | [A-Z0-9]{5}(?:-[A-Z0-9]{5}){3,4} | \d{6}(?:-\d{6}){7}                                   # product keys
    ) (?!\w)
    """,
    re.VERBOSE | re.ASCII,
)
NUMBER_HINT = re.compile(r"[0-9](?:[0-9] ?[0-9]|[A-Z]{0,4}-[A-Z0-9]{5})")  # far quicker to look for
SEED_PHRASE = re.compile(
    r"[\n:：] [ \t>`\"]{0,4} ( (?: (?:\d\d?[.)]?[ ])?+ [a-z]{3,8}+ (?: [ ,\t\n]{1,4} | (?=[`\".]|\Z) ) ){12,}+ )",
    re.VERBOSE,
)
NOT_IN_SEED = {"the", "and", "for", "with", "are", "was", "not", "from", "but", "your", "der", "die", "und", "les"}

TOKEN = re.compile(r"(?<![!-~])(?=[!-/:-~]*+[0-9])[!-~]{8,}")  # with a digit in it
PIECE = re.compile(r"[\w+/!@#$%^&*-]{8,}", re.ASCII)  # of a token, between its brackets, quotes and dots
NOT_A_VALUE = re.compile(
    r"""
      :// | www\.                                           # an address
    | \]\( | \[\[ | !\[ | src=                              # a link
    | \.(?:png|jpe?g|gif|svg|webp|pdf|md|com|org)\b         # a file or a site
    | \\[a-z]{2} | ^\$ | [_^]\{                             # a formula
    """,
    re.VERBOSE,
)
KNOWN_KEY = re.compile(
    r"""
    (?<![A-Za-z0-9])
    (?: [sprw]k[-_] | gh[pousr]_ | github_pat_ | glpat- | xox[a-z]- | hf_ | npm_ | AIza | AKIA | ASIA | LTAI | eyJ )
    [\w.-]{12}
    """,
    re.VERBOSE | re.ASCII,
)
LONG_HEX = re.compile(r"[0-9a-fA-F]{32}")
TYPED_PASSWORD = re.compile(
    r"""
    (?=.*\d) (?=.*[A-Za-z]{3}) .+ [!@#$%^&]                  # Tulip42!
  | [A-Za-z]{1,20} [a-z][0135][a-z] [A-Za-z\d]{1,20} $       # RedTul1ps
    """,
    re.VERBOSE,
)
RUN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
LIKELY_VALUE = re.compile(
    r"""
    (?<![\w.:/$%\\-])
    (?: (?!(?:19|20)\d\d\b(?![ -]\d{4})) \d{4,}                                                     # no year,
        (?![\w%]|\.\d|[ ]?(?:bits?|bytes?|times|ms|[位次年个]))                                       # and no amount
      | \d{1,3} (?:-\d{1,3}){2,} (?![\w-])                                                            # 12-34-56
      | (?! (?:sha|aes|rsa|utf|base|argon|pbkdf|ed|oauth|ipv|u?int|float|win|python|https?|x|[hre]s)-?\d+[a-z]{0,2}\b )
        (?=[\w!@#$%^&*-]{6}) (?=[\w!@#$%^&*-]{0,40}[A-Z]) [A-Z\d!@#$%^&*-]{0,40}?
        (?: \d | [A-Z][!@#$%^&][A-Z!] ) [A-Z\d!@#$%^&*-]{0,99}+ (?![_(/]|\.\w)                         # tulip42, tu!ip
    )
    """,
    re.VERBOSE | re.ASCII | re.IGNORECASE,
)


def has_likely_value(text: str) -> bool:
    """Whether it holds a number or a jumble that would pass for a password, were it near a credential word."""
    return bool(LIKELY_VALUE.search(text))


def shaped_spans(text: str) -> Iterator[Span]:
    lower = text.lower()
    patterns = [pattern for hint, pattern in COMMAND_PATTERNS if hint in lower]
    patterns += [PRIVATE_KEY, ADDRESS_WITH_SECRET, USER_AND_PASSWORD, ADMIN_AND_PASSWORD]
    if NUMBER_HINT.search(text):
        patterns.append(PERSONAL_NUMBER)
    for pattern in patterns:
        yield from (found.span() for found in pattern.finditer(text))
    yield from _seed_phrases(text)
    yield from _random_tokens(text)


def _seed_phrases(text: str) -> Iterator[Span]:
    for found in SEED_PHRASE.finditer("\n" + text):
        start = found.start(1) - 1
        phrase = found[1].rstrip()
        first_line = phrase.partition("\n")[0]
        if _is_seed(phrase) or _is_seed(first_line):
            yield start, start + len(phrase)


def _is_seed(phrase: str) -> bool:
    """A wallet's words: so many, and no sentence. One to a line and unnumbered, they are rather a shopping list."""
    seed = re.findall("[a-z]+", phrase)
    is_plain_list = len(seed) == len(phrase.split()) == phrase.count("\n") + 1
    is_varied = len(set(seed)) >= len(seed) - 2
    return len(seed) in SEED_LENGTHS and NOT_IN_SEED.isdisjoint(seed) and is_varied and not is_plain_list


def _random_tokens(text: str) -> Iterator[Span]:
    for token in TOKEN.finditer(text):
        if _is_random_token(token[0]):
            yield token.span()


def _is_random_token(token: str) -> bool:
    if KNOWN_KEY.search(token):
        return True
    if NOT_A_VALUE.search(token):
        return False
    return any(map(_looks_random, PIECE.findall(token)))


def _looks_random(piece: str) -> bool:
    """Names in code are made of words. A generated value changes between letters, capitals and digits all along."""
    if LONG_HEX.search(piece):
        return True
    runs = RUN.findall(piece)
    inner_numbers = sum(run.isdigit() for run in runs[:-1])
    has_both_cases = piece not in (piece.lower(), piece.upper())
    if not has_both_cases:
        return piece.isalnum() and len(piece) >= 16 and inner_numbers >= 3
    if TYPED_PASSWORD.match(piece):
        return True
    mean_run = sum(map(len, runs)) / len(runs)
    return inner_numbers >= 2 and mean_run < 3.2 and piece[:8].isalnum()
