"""How a sentence joins a credential word to its value. All but `SENTENCE_END` are for text in lower case."""

import re

SENTENCE_END = re.compile(r"[.!?][ ]+(?=[A-Z])|[。！？]")
CLAUSE_END = re.compile(r"[,;，；。]|\.[ ]")
LATIN_VALUE = re.compile(r"\w{0,4}?[ ，,]?[a-z0-9]{3}|[^。]{0,20}?[成是为為用][ ]?[a-z]{4,}+(?:$|[，。])")
ASIDE = re.compile(r"(?<![a-z])\((?![\"'])[^()]*\)|（[^（）]*）")
MARKS = " \t*_`'\"“”‘’「」【】[]<>#=~"
WORD = re.compile(r"[a-z0-9][!-~]*|[^\W\x00-\x7f]{1,3}")  # about three Chinese characters make a word
SIGN = r"[:：=|→⇒\t] | -+> | [ ]-+[ ] | [–—] | \.{3} | … | 】 | ^>"
FIELD = re.compile(rf"""[ *_`'"\]]* (?:{SIGN})""", re.VERBOSE)
CONNECTOR = re.compile(
    rf"""
    (?P<sign> {SIGN} )
  | (?: \b(?:is|was|are|were|be|remains|becomes|ist|lautet|est|es) | 's | ’s ) (?:[ ](?:now|still|just))? \b
  | (?: \b(?:changed|set|reset|updated)[ ]to | ^[ ]now | (?:,|then)[ ](?:type|enter|try) ) \b
  | [是为為] | [改换換设設]成 | ^[はは는은]
    """,
    re.VERBOSE,
)
CHANGED = re.compile(r"\b(?:changed?|set|reset|updated?|made|switched)[ ](?!an?[ ])")
NEW_VALUE = re.compile(r"\bto[ ](?!the |an? |be |something )")
VALUE_BEFORE = re.compile(
    r"""
    (?: \b(?:is|was|as|that's|it's)[ ](?:the|my|our|his|her|their|your) | [ ](?:is|as) | <-+ | ← )
      (?:[ ][\w'-]+){0,3} [ ]$
  | (?: 是 | 作[为為] | 就[是用] ) \w{0,8} $
    """,
    re.VERBOSE,
)
ANSWER = re.compile(r"[^.?!]{0,60}(?:[.?!][ ]+it(?:[ ]is|['’]s)[ ]|[?？][ ]*(?=\S+$))")
NAMED_FIELD = re.compile(r"[ ](?:for|to|of|on)[ ][\w' -]{1,40}(?::|[ ]is|[ ]=)[ ]+(?P<value>\S+)")
USER_AND_VALUE = re.compile(r"[:：]?[ ]?\S+(?:[ ]/[ ]|,?[ ]pass[ ])\S{4,}")
QUOTED = re.compile(r"""["']? [ (,]{1,3} ["'`“‘「] \w | [「“]""", re.VERBOSE)
CODE = re.compile(
    r"""
    # A call or a lookup, other than one word in brackets after another.
    (?: (?:await[ ]|new[ ])? (?![a-z]+[(\[]\w+[)\]]$) [a-z_][a-z_.]*+ (?: \( .* \) | \[ .* \] ) [;,]?
      | (?:self|this|process|os|req|request|config|settings|user) \.[a-z_.]+ [;,]?
      | \$\{.*\} | \{\{.*\}\} | <[a-z_ -]+>                                    # a placeholder
      | (?:str|string|text|int|bool|boolean|bytes|none|null|nil|true|false|password|token) (?:[,;)].*)?
    ) $
    """,
    re.VERBOSE,
)
LEADS_ON = re.compile(r"(?:[:：=]|: ?[|>]-?|->|\bis|\bare|\bbelow|\bfollows?|如下|[是为為])[\s*_.。]*$")
POINTS_UP = re.compile(
    r"""
    ^\W{0,4} (?: [\^↑⬆☝👆] | (?:that|this)(?:'s|[ ]is)\b | [这這那]个?是 )
  | \babove\b | 上[面边邊一] | 以上
    """,
    re.VERBOSE,
)
DATE = re.compile(r"(?:19|20)\d\d(?:[ ._-]\d\d?){0,2}")
NEGATION = re.compile(r"\b(?:never|not|avoid|what|how|why|if)\b|n['’]t|不|什[么麼]")
SYNTAX = re.compile(r"[={}$\\]|<[a-z]+[ :]|\w[./]\w+/|\w/\w+-")  # of code or a path
QUALIFIER = re.compile(
    r"""
    (?: (?:for|to|of|at|and|&|i|we)[ ][^:=]{1,40} | list | backup | book | etc\.? | old | new | copy | \d\d?
      | [本表单單簿] | 列表 | 清[单單] | [记記][录錄] | 大全 | [汇彙匯][总總]
      | [备備](?:忘[录錄]?|份) | 合集 | 整理 | 信息 | [资資]料 )?
    """,
    re.VERBOSE,
)
