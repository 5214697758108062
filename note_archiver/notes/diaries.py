"""The names that people give to diaries and daily notes."""

import re

from note_archiver.notes.names import bare_name, folded

MONTH = r"""(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?
    |sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?
    |januar|februar|märz|mai|juni|juli|oktober|dezember)\.?"""
WEEKDAY = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|(?:星期|周|週|礼拜)[一二三四五六日天])"
DAY_WORD = rf"(?:{WEEKDAY}|daily(?:[ _-]note)?|journal(?:[ _-]entry)?|diary|日[记記志誌]|[周週][记記])"
DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
YEAR = r"(?:19|20)\d\d"
DATE_NAME = re.compile(
    rf"""
    (?:{DAY_WORD}[ _,-]*){{0,2}}
    (?: {YEAR}[-_. 年]\d\d?(?:[-_. 月]\d\d?[日号]?|月)?    # 2024-03-15, 2024年3月
      | {YEAR}[01]\d[0-3]\d                               # 20240315
      | {YEAR}-?[wq]\d\d?                                 # 2024-W11
      | \d\d?[-_.]\d\d?[-_.](?:20)?\d\d                   # 15.03.24
      | \d\d?月\d\d?[日号]                                 # 3月15日
      | {MONTH}[ _-]{DAY},?[ _-]\d{{4}}                   # March 15th, 2024
      | {DAY}[ _-]{MONTH},?[ _-]\d{{4}}                   # 15 Mar 2024
    )
    (?:[ _,(（-]*{DAY_WORD}[)）]?){{0,2}}
    """,
    re.VERBOSE,
)
# The last word decides: `Dream Journal` is a diary, and `Journal Club` is not.
DIARY_FOLDER = re.compile(
    r"""
    (?: (?<![^\W\d_])
        (?: journals? | journall?ing | diary | diaries | dailies | morning[ ]pages
          | (?:daily|weekly|monthly|periodic)[ ]?(?:notes?|logs?|pages|reflections?)
          | diarios? | diários? | journal[ ]intime | dagboek | dagbok | дневники? )
        (?:[ ](?:entries|notes|pages|archives?))?
      | ^(?:my[ ])?daily | ^day[ ]?one(?:[ ]export)?
      | (?:我的|[个個]人|私人|生活|心情|情[绪緒]|每日|感恩|[梦夢]境)(?:日[志誌]|手[帐账帳賬])
      | tagebuch | tagebücher | 일기장?
      | (?:日[记記]|[周週][记記]|每日(?:笔记|筆記|记录|記錄)|晨间笔记)[本簿帳]?
    )$
    """,
    re.VERBOSE,
)
PERIODICALS = re.compile(r"\b(?:academic|scientific|science|medical|law|trade|street|accounting) journals?$")


def is_date_name(stem: str) -> bool:
    """Whether a note's name, without its extension, is only a date."""
    return bool(DATE_NAME.fullmatch(folded(stem)))


def is_diary_folder(name: str) -> bool:
    """Whether the folder's own name says that it holds a diary. The folders above it are not looked at."""
    without_remark = re.sub(r"(?<=\w)\s?[(（][^()（）]*[)）]$", "", name)
    words = re.sub(r"[\s_-]+", " ", bare_name(without_remark))
    words = words.rstrip("0123456789年 ")
    return bool(DIARY_FOLDER.search(words)) and not PERIODICALS.search(words)
