"""The codes of locks and devices. They are too short to give themselves away, and often have no label but the lock."""

import re
from collections.abc import Iterator

from note_archiver.notes.secrets.shapes import Span
from note_archiver.notes.secrets.words import lowered

LOCK = r"""
    (?<![a-z]) (?: (?:pad|un)?lock | locker | safe | combination | combo | suitcase | luggage | briefcase | gate | shed
                 | door | garage | buzzer | intercom | storage[ ]unit
                 | (?<!status[ ])(?<!error[ ])(?<!exit[ ])code(?=[ ](?:for|to|is)\b) )
    (?![\w(._-])
  | (?<![死加连連封])[锁鎖] | 保[险險][箱柜櫃] | 行李箱 | [储儲置]物[柜櫃] | [开開][门門机機] | [门門]禁 | [后後]三位
"""
DIGIT_WORD = r"(?:zero|oh|one|two|three|four|five|six|seven|eight|nine)"
CODE = rf"""
    (?: [\#*]? \d{{3,8}} [\#*]?
      | \d (?:[ -]\d){{2,7}} | \d\d? (?:[ ,-]{{1,2}}\d\d?){{2,5}}                    # 4 1 7, and 22, 8, 31
      | (?: (?:left|right|[lr左右]) [ ]? \d\d? [ ,，-]{{0,2}} ){{2,5}}              # a dial
      | (?: \d\d? [ ]? (?:left|right|[lr]) [ ,-]{{0,2}} ){{2,5}}
      | {DIGIT_WORD} (?:[ -]{DIGIT_WORD}){{2,7}} | [零〇幺一二三四五六七八九]{{3,8}} )
"""
LOCK_AND_CODE = re.compile(
    rf"""
    (?:{LOCK}) [\w :：,，'*()（）=>→–—-]{{0,30}}? (?<![a-z0-9_-]) {CODE}
    # It ends there, unlike 300 grams.
    (?= [*]{{0,2}} [ ]? (?: \r?$ | [.,;](?:\s|$) | [(（，。；再] | (?:then|and)\b ) )
    """,
    re.VERBOSE | re.MULTILINE,
)
# These have many other numbers, so theirs counts only if it is no year and ends the line.
DEVICE_AND_CODE = re.compile(
    r"""
    (?: (?<![a-z]) (?: card | atm | visa | amex | debit | i?phone | ipad | tablet | laptop | sim | voicemail
                     | parental[ ]controls? | screen[ ]time ) \b
      | [卡门門] | 支付 | 手[机機] | 平板 | [电電][脑腦] )
    [\w :：,，=>→–—-]{0,20}? (?<![a-z0-9_-]) [\#*]? (?!(?:19|20)\d\d\b) (?:\d{4}|\d{6}) [\#*]? [.。 \r]{0,2} $
    """,
    re.VERBOSE | re.MULTILINE,
)
# A line with a code holds one of these, which are far quicker to look for.
CODE_HINT = re.compile(
    rf"""
      [0-9] (?: [0-9]{{2}} | [ ,，-]{{1,2}}[0-9] | [ ]?[lr左右] )
    | [零〇幺一二三四五六七八九]{{3}}
    | [ ] {DIGIT_WORD} [ -] {DIGIT_WORD}
    """,
    re.VERBOSE,
)


def lock_spans(text: str) -> Iterator[Span]:
    """From the name of the lock to the end of its line."""
    lower = lowered(text)
    end = 0
    while hint := CODE_HINT.search(lower, end):
        start = lower.rfind("\n", 0, hint.start()) + 1
        end = lower.find("\n", hint.end())
        if end < 0:
            end = len(lower)
        line = lower[start:end]
        if found := LOCK_AND_CODE.search(line) or DEVICE_AND_CODE.search(line):
            yield start + found.start(), end
