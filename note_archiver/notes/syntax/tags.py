"""The tags in a note's text."""

import re

PUNCTUATION = (
    r"!-,.:-@\[-^`{-~"  # ASCII's, but for - / _
    r"¡«»¿،؛؟।॥\u2000-\u200b\u200e-\u206f\u2e00-\u2e7f"  # but for the joiners of emoji and Indic scripts
    r"\u3001-\u3003\u3008-\u301f\uff01-\uff0f\uff1a-\uff20\uff5b-\uff65"  # Chinese and Japanese
)
# As in Obsidian, a tag runs up to a space or punctuation, so it may hold digits, emoji and vowel signs.
TAG = re.compile(rf"#(?<![^\s*>\ufeff]#)([^\s\x00-\x1f{PUNCTUATION}]++)")
NOT_A_TAG = re.compile(
    r"""
      [\d/_-]+                                               # a number or a rule
    | (?= [a-f]* \d ) (?: [0-9a-f]{6} | [0-9a-f]{8} )        # a colour, unlike #decade and #b2b
    | (?= [a-f]+ $ ) (?: (.)\1\1 | (..)\2\2 | (.)\3 (.)\4 (.)\5 )   # #fff, #fafafa and #ffccaa
    """,
    re.VERBOSE | re.IGNORECASE,
)
STYLE_COLOUR = re.compile(r"(?:colou?r|background|fill|stroke): ?#[0-9a-f]{3,8}\b", re.IGNORECASE)
HTML_COMMENT = re.compile(r"<!--(?:(?!-->|<!--).)*+-->", re.DOTALL)
ORG_TAGS = re.compile(
    r"""
      ^ \*++ [ ] .* [ \t] : (?P<of_heading> [\w:@]+ ) : [ \t]*+ $
    | ^ \ufeff? \#\+ (?: filetags | roam_tags ) : (?P<of_file> .* )
    """,
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)


def may_have_tags(text: str) -> bool:
    return TAG.search(text) is not None


def markdown_tags(prose: str) -> list[str]:
    shown = HTML_COMMENT.sub(" ", prose)
    return [tag for tag in TAG.findall(STYLE_COLOUR.sub("", shown)) if not NOT_A_TAG.fullmatch(tag)]


def org_tags(prose: str) -> list[str]:
    groups = [of_heading or of_file for of_heading, of_file in ORG_TAGS.findall(prose)]
    return " ".join(groups).replace(":", " ").split()
