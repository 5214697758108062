"""The marks that open and close Markdown's blocks, as `blocks` looks for them."""

import re

LINE = re.compile(r"(?!\Z)[^\r\n]*+(?:\r\n?|\n)?")
QUOTE_MARK = re.compile(r" {0,3}> ?")
CONTAINER = re.compile(
    r"""
    [ ]{0,3}
    (?: (?P<quote> > [ ]? )
      | (?P<marker> [-+*:] | \d{1,9} [.)] ) (?: [ ]{1,4} (?![ ]) | [ ] | $ )    # a list item, or a definition
      | (?P<footnote> \[\^ [^\]\s]++ \]: [ ]*+ )
      | (?P<admonition> (?: !!! | \?\?\?\+? ) (?= [ ]* \w ) | ===[+!]? (?= [ ]+ " ) )
    )
    """,
    re.VERBOSE,
)
RULE = re.compile(r" {0,3}(?:([-*_])(?: *+\1){2,}+|=++)$")
HEADING_MARK = re.compile(r"#{1,6}(?: |$)")
FENCE_MARK = re.compile(r"(?P<mark>`{3,}+(?!.*`)|~{3,}+) *+(?P<info>.*)")
TABLE_RULE = re.compile(r"(?=.*\|)\|?(?: *+:?-++:? *+(?:\||$))++$")
RENDERED_FENCE = re.compile(
    r"""
      ad-\w | (?: col | col-md | tabs ) $            # Obsidian's Admonition, Columns and Tabs
    | \{ (?: admonition | attention | caution | danger | dropdown | error | figure | hint | image | important
           | include | margin | note | seealso | sidebar | tip | warning ) \}             # MyST
    """,
    re.VERBOSE | re.IGNORECASE,
)
# After an MDX component or `<div markdown>`, indenting is only layout.
LAYOUT_TAG = re.compile(r"<(?:[A-Z][a-z]\w*+(?:[ >]|$)|div [^<>]*markdown)")
FENCE_SIGN = re.compile(
    r"""
      ``` (?<!````) (?= `*+ [^`\r\n]*+ (?!`) )       # with more backticks on its line, it is inline code
    | ~~~
    | < (?: [A-Z][a-z] | div[ ] [^<>\n]* markdown )  # a layout tag, after which a fence may be indented
    """,
    re.VERBOSE,
)
# Nothing above matters to an unindented fence, or to an unindented line after a blank one.
UP_TO_FRESH_START = re.compile(r".*\n(?:(?=(?:```|~~~)\Z)|\n(?=\S))", re.DOTALL)
