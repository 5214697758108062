"""The words that announce a secret, and those that show a text to be only about secrets. All in lower case."""

import re

# These nearly always mean a credential.
STRONG = r"""
    (?<!\b1)pass[ -]?(?:word|wort|wörter|phrase|code)s? | passwr?d
  | (?<![a-z])(?:pwd?|pws|p/w|pswd|psw|psk|cvv2?|cvc|puk)
  | (?<![a-z])pin[ _-]?(?:code|number|no)s?
  | (?:api|access|secret|private|licen[cs]e|product|recovery|auth|wi-?fi|wpa2?|wep|network|encryption|activation
      |master|setup|serial|app|signing|shared|2fa|totp|bitlocker|steam|cd)[ _-]?keys?
  | (?<![a-z])(?:access|recovery|backup|security|verification|activation|wi-?fi|unlock|door|gate|alarm|safe|lock|padlock
      |lockbox|keybox|keypad|garage|entry|locker|building|voicemail|2fa|mfa|otp|one-time|scratch|emergency)
    [ _-]?(?:codes?|combos?|combinations?)
  | (?:seed|recovery|secret|backup|wallet|mnemonic)[ _-]?(?:phrases?|words) | (?:wallet|recovery|ledger|trezor)[ ]seed
  | (?:client|app|api|2fa|totp|jwt|shared|webhook)[ _-]?secret | (?:access|api|auth|bot|refresh)[ _-]?tokens?
  | (?:security|secret|bank|recovery)[ ](?:questions?|answers?) | steam[ ]guard
  | (?:memorable|duress|safe|code|security|secret)[ ]word | memorable[ ]information | maiden[ ]name
  | (?<![a-z])(?:logins|creds|credentials) | log-?in[ ](?:details|info)
  | mots?[ ]de[ ]passe | (?<![a-z])(?:mdp|senhas?) | kennwort | zugangsdaten | contrase(?:ñ|n\u0303?)as? | wachtwoord
  | парол[ьи] | パスワード | 暗証番号 | 비밀번호
  | 密[码碼] | [口密]令 | [密秘私][钥鑰] | 金鑰 | 助[记記][词詞] | 密保 | [帐账帳賬卡]密
  | (?:[验驗][证證]|[备備]用|恢[复復]|[复復]原|激活|授[权權]|安全|[门門]禁|解[锁鎖]
      |[注註][册冊]|提取|取款|解[压壓]|[访訪][问問]|[开開][门門锁鎖机機]|pin[ ]?)代?[码碼]
"""
# These have everyday meanings too, so they count only as the name of a field, or before a likely value.
WEAK = r"""
    (?<![a-z])(?:pass|pins?|secrets?|tokens?|log-?in|wi-?fi|wlan|ssid|credential|mnemonic|seed|combination|combo|2fa|otp
      |alarm|padlock|keypad|(?:key|lock)[ -]?(?:box|safe))
  | [门門][锁鎖禁] | 保[险險][箱柜櫃] | 令牌 | [帐账帳賬][号號户戶] | [无無][线線][网網]? | 暗[号號]
  | (?<=[ ])密(?=[ :：])
"""
# These are so common that they count only before a likely value.
FAINT = r"""
    (?<![a-z])(?:key|code|account|user(?:name)?|admin|root|entry|vpn|(?:un)?lock|safe|passport|licen[cs]e|ssn
      |(?:sign|log)[ -]?(?:in(?:to)?|on)|get[ ]in(?:to)?)
  | 登[录錄陆陸入] | 用[户戶]名 | 卡[号號] | [护護]照 | [🔑🔐🔒]
"""
LABEL = re.compile(
    rf"""
    (?: (?<![a-z])(?![ -/:-@]) | (?=pass|api|secret|[^ -~]) )    # where a word starts, or as in dbpassword
    (?: (?P<strong>{STRONG}) | (?P<weak>{WEAK}) | (?P<faint>{FAINT}) )
    (?! (?<=[a-z])[a-z] )    # and where it ends
    """,
    re.VERBOSE,
)

# Every label holds one of these, which are far quicker to look for.
HINTS = (
    *("pass", "pw", "psw", "psk", "p/w", "cvv", "cvc", "puk", "pin", "key", "code", "comb", "phrase", "word", "seed"),
    *("secret", "security", "token", "memorable", "maiden", "login", "log-in", "cred", "wifi", "wi-fi", "wlan", "ssid"),
    *("mnemonic", "2fa", "otp", "account", "user", "lock", "admin", "vpn", "alarm", "safe", "licen", "ssn", "mdp"),
    *("root", "entry"),
    *("senha", "question", "answer", "steam", "sign in", "sign on", "signin", "sign-in", "log in", "logon", "get in"),
    *("kennw", "zugang", "contrase", "wachtw", "парол", "パス", "비밀"),
    *"密令钥鑰码碼暗助帐账帳賬线線户戶卡照险險锁鎖禁登🔑🔐🔒",
)

# Labels of secrets that may go on over several lines.
MANY_VALUES = re.compile(
    r"""
    (?: (?<!token)(?<!secret)(?<!pas) s    # a plural
      | phrase | seed | mnemonic | 助[记記][词詞]
      | (?:用|[复復]|原)代?[码碼]             # backup and recovery codes
      | 密保 | question
    )$
    """,
    re.VERBOSE,
)
# Weak labels that are clear enough when they stand as a heading.
WEAK_HEADING = re.compile(r"pins?|log-?in|wi-?fi|wlan|secrets|tokens?|seed|mnemonic|2fa|[帐账帳賬][号號]")

# After a label, these make it a subject: a password manager, 密码学.
SUBJECT = re.compile(
    r"""
    [ _-]? (?: manag | polic | hash | reset | strength | field | length | secur | protect | auth | crack | stor | rule
             | requir | generat | valid | check | prompt | input | form | recover | expir | rotat | complex | reuse
             | tip | hygien | entrop | encod | encrypt | file | attack | spray | guess | leak | breach | based | login
             | best | advice | guide | basic | shar | handl | confirm | pair | flow | grant | provider | helper | chang
             | vault | safety | explain | matter | help | problem | issue | error | support | setting | option )
      (?:e|y|ie|it|ity|er|or|ing|ion|ation|ement|ed|entication|ance)?s? (?=[\s,.:;()]|$)
  | [学學] | 管理 | 策略 | [强強]度 | [长長]度 | 安全 | 重置 | 找回 | 加密 | 解密 | 哈希 | 破解
  | 算法 | 技[术術] | [体體]制 | 系[统統]
  | [规規][则則] | 生成 | 存[储儲] | [认認验驗][证證] | 交[换換]
  | [协協]商 | 分[发發配] | [错錯][误誤] | [输輸]入框 | 泄露 | 保[护護] | 模式
    """,
    re.VERBOSE,
)
# Before a label, these show advice or explanation: how to choose a password.
ADVICE = re.compile(
    r"""
    (?<![a-z]) (?: how | why | what | when | if | an? | any | every | each | about | without | with | never | no | not
                 | may | should | must
                 | strong(?:er)? | weak | good | bad | secure | long | unique | random | common | forgot(?:ten)?
                 | (?:hash|salt|stor|choos|generat|manag|reset+|chang|us|reus|rotat|crack|creat|validat|protect|encrypt
                     |understand|shar|handl|set+|get+|check|hid|prompt|requir|read|add|remov|edit
                     |cach|configur|access|refresh)(?:e|ing)? ) (?![a-z])
  | 如何 | 怎[么麼样樣] | 什[么麼] | [为為]何 | 忘[记記] | 重置 | 修改 | 找回 | 破解 | 生成 | 使用 | 不要
  | [关關][于於] | [对對][称稱] | [强強弱] | 安全的 | 加密 | 古典 | [现現]代 | 分[组組] | [设設]置
    """,
    re.VERBOSE,
)
# Words that hold a sentence together. A jotted value has none.
GRAMMAR = re.compile(
    r"""
    (?<![\w'-]) (?: an? | the | and | or | but | of | to | in | on | at | for | with | from | by | as | that | which
                  | is | are | was | were | be | been | can | cannot | will | would | should | must | may | has | have
                  | not | it | you | we | they | if | when | than | then | so | do | does | into | too | again | here
                  | today | tomorrow | later | first | soon | often | regularly | offline | anywhere | everywhere
                  | before | after | every | once | without | via | using | safe | safely | securely | instead )
    (?![\w'-])
  | [的了在和与與或就都也而把被让讓並并很能时時后後]  | 可以 | [应應][该該] | 需要 | [进進]行 | 不要
    """,
    re.VERBOSE,
)
# After "the password is", these begin a statement about it rather than its value.
STATEMENT = re.compile(
    r"""
    (?: an? | not | never | no | too | only | also | often | usually | always | then | very | more | less | much | what
      | how | being | that | to | in | one[ ]of | the[ ](?:most|only|first|best|weakest) | easy | easier | hard(?:er)?
      | better | worse | stronger | weaker ) [ ]
  | (?: weak | strong | wrong | (?:in)?valid | incorrect | empty | missing | optional | required | needed | long | short
      | set | sent | kept | known | lost | stolen | shown | hidden | correct | safe | secure | enough
      | bad | [a-z]{2,20}ed )
    (?: [,;] | [ ](?:in|as|by|to|with|on|for|and|or|at|from|when|if|before|after|using|over|but|because|enough)\b )
  | (?: weak | strong | wrong | (?:in)?valid | incorrect | empty | missing | optional | required | hashed | expired
      | stored | encrypted | changed | slow | fast | down | free | broken | terrible | good | great | fine | off )\.?$
  | 一[种種个個串段] | 否 | 指 | 用[来來于於] | 什[么麼] | 不 | 了 | 空 | 由 | 最 | 保[护護]
    """,
    re.VERBOSE,
)


def lowered(text: str) -> str:
    """In lower case and with plain spaces, with every character where it was."""
    return text.replace("İ", "i").replace("\xa0", " ").replace("\u3000", " ").lower()
