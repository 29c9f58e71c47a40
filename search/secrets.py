"""Finding keys, tokens, stated passwords and card numbers in what people write.

Scanners for source code, such as detect-secrets, look for assignments and for randomness. So they miss "my
password is …", and take commit hashes and booking references for keys. Here a secret has a shape that only
secrets have, or is named as one. This spares people a slip, and is no defence against someone who means it.

Every repetition is bounded, or starts only where a token does, so the time is linear in the text.
"""

import re
from collections.abc import Iterator

from search import terms

Span = tuple[int, int]

_PREFIXED = re.compile(
    r"""(?<![\w-])(?:
        (?: sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|hf_|npm_|pypi-
          | gsk_|xai-|pplx-|r8_|do[opr]_v1_|shp(?:at|ss|ca)_|lin_api_|ntn_|sbp_|sb_secret_|GOCSPX-|AIza|ya29\.
          | hvs\.|SG\.[\w-]{16,32}\.|AGE-SECRET-KEY-|sayso_[a-z]{2}_
        )(?=[\w-]{0,80}[A-Z0-9])(?=[\w-]{0,80}[^\W_]{12})[\w-]{20,}+
      | (?:AKIA|ASIA)[A-Z0-9]{16}\b
      | eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]*+
      | \d{8,10}:AA[\w-]{33}\b
      | hooks\.slack\.com/services/[\w/]{20,}+
      | discord(?:app)?\.com/api/webhooks/[\w/-]{40,}+
    )""",
    re.VERBOSE | re.ASCII,
)
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?:[^-]|-(?!----))*+(?:-----END [A-Z ]{1,40}-----)?"
)
_IN_ADDRESS = re.compile(r"://[^\s:/@]{0,100}+:([^\s/@<$*{][^\s/@]{2,200}+)@")
_BEARER = re.compile(r"\bBearer (?=[\w.~+/-]{0,40}\d)([\w.~+/-]{20,}+=*+)", re.ASCII)

_LABEL = re.compile(
    r"""(?P<password>(?P<phrase>(?:pass|seed|recovery)[\ _-]?phrase)
          |pass(?:word|wd|code|wort)|kennwort|mot\ de\ passe|contraseña|\bsenha|wachtwoord
          |(?<![a-z])pwd?(?=\ ?[:=])|hasło|пароль|密码|密碼|パスワード|비밀번호|पासवर्ड|كلمة\ (?:المرور|السر))
      | (?P<code>(?<![a-z])(?:pin(?:\ code|\ number)?|cvv|cvc|geheimzahl)(?![a-z])|暗証番号)
      | (?:api|access|secret|private|licen[cs]e)[\ _-]?(?:key|schlüssel)|(?<![a-z])(?:token|secret)|密钥
    """,
    re.VERBOSE | re.IGNORECASE,
)
# What follows a label: perhaps what it is for, then "is" or a colon, then the value.
_INTRODUCTION = r"""["']?
    (?: (?:\ (?:for|to|of|on|at|für|von|(?:mein|unser)e[rs]|de[rs]
              |pour|de|du|para|do|da|del|per|voor|от|для)
          \ (?:[^\n.,;:=]|\.(?=\w)){1,40}?
        )??
        (?P<verb> \ ?(?P<colon>[:=：])
          | \ (?P<english>is|was|(?P<to>to)(?!(?:\ (?!and\ |but\ )[^\s,;:]{1,30}+){1,3}\ is\ ))
            (?:\ now)?:?(?=\ )
          | \ (?:ist|lautet|est|es|é|è|это|—|هي):?(?=\ )|\ ?[是为為は는은] )
      | (?=\ )
    )\ {0,3}
"""
_STATED = re.compile(
    _INTRODUCTION
    + r"""(?:["'`“„«「](?P<quoted>[^\n"'`”“»」]{3,200}+)["'`”“»」]|(?P<bare>[!-~¡-ɏЀ-ӿ]{3,200}+))""",
    re.VERBOSE | re.IGNORECASE,
)
# Four words or more without quotation marks, up to the end of their clause.
_STATED_WORDS = re.compile(
    _INTRODUCTION
    + r"""(?P<words>\w[\w'’!@#$%&*+-]{0,40}+(?:\ [\w'’!@#$%&*+-]{1,40}+){3,24}?)
        (?=[.,;。]|(?<=!)\ (?-i:[A-Z])|\ {0,3}(?:\r?\n|$)|\ (?:and|but)\ (?:I|it|my|we|the)\b|\ [(–—])
    """,
    re.VERBOSE | re.IGNORECASE,
)
_UNLIKE_A_WORD = re.compile(r"\d|[a-z][A-Z]|\w[!@#$%^&*+_]|[@#$%^&*]\w")
_NOT_A_VALUE = re.compile(r"[$<{%\[(*]|https?:|1password|\d{1,3}(?:-[a-z]+)?$|[\w.]+[(\[]", re.IGNORECASE)
# "My password is weak" states none. A word that is missing here is taken for a password, the lesser harm.
_DESCRIBES = re.compile(
    r"\w+(?:ed|ing|ly|ble|less)|weak|strong|wrong|right|(?:in)?correct|(?:in)?valid|(?:in)?secure|(?:un)?safe"
    r"|long|short|simple|easy|hard|complex|empty|blank|secret|private|unique|different|lost|gone|stolen|hidden"
    r"|forgotten|unknown|reset|fine|good|okay|optional|mandatory|random|there|here|none|null|true|false|string"
    r"|work|login|continue|enter|change|(?:case-)?sensitive|characters|words|written|kept|still|always|never"
    r"|longer|shorter|much|bad|old|same|enough|again|please|default|pflicht",
    re.IGNORECASE,
)
# How a remark about a passphrase begins: "stored offline", "in my safe", "the name of a street".
_OPENS_REMARK = re.compile(r"\w+(?:ed|ing|ly)|an?|the|[io]n|at|with|not|too?|so|kept|written", re.IGNORECASE)
_CHANGING = re.compile(r"chang|set\b|setting|updat", re.IGNORECASE)
# Words before "pin" that make it a part of an address or of a circuit.
_OTHER_PIN = re.compile(r"(?:postal|address|area|gpio|header|output|input)\W{1,3}$", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!。]|[ \t]{0,3}(?:\r?\n|$)|,? (?:and|but|und|aber|et|mais|y|pero) ")

_CARD = re.compile(
    r"(?<![\w.+/#-])(?<!\d{4} )(?<![A-Z]{2}\d\d )"  # not within a longer number, such as an IBAN
    r"(?:(?:4\d{3}|5[1-5]\d\d|2[2-7]\d\d|6[0245]\d\d|35[2-8]\d)([ -]?)\d{4}\1\d{4}\1\d{4}"
    # No further group may follow, unless it is the card's expiry.
    r"|3[47]\d\d([ -]?)\d{6}\2\d{5})(?![\w-]| (?!(?:0[1-9]|1[0-2])\d\d(?! ?\d))\d{4})",
    re.ASCII,
)
# One number in ten has a card's check digit by chance.
_OTHER_NUMBER = re.compile(
    r"(?:order|tracking|invoice|booking|reference|serial|member|loyalty|library|customer|policy|ticket|parcel"
    r"|imei|\bid\b|bestell|kunden|sendung|commande|pedido|订单|注文)(?:(?!credit|debit|visa|pa[iy]|with)[^\n.,;]){0,25}$",
    re.IGNORECASE,
)


def find(text: str) -> list[Span]:
    """The start and end of each secret, in order and without overlaps."""
    spans = [
        *(found.span() for shape in (_PREFIXED, _PRIVATE_KEY) for found in shape.finditer(text)),
        *(found.span(1) for shape in (_IN_ADDRESS, _BEARER) for found in shape.finditer(text)),
        *_stated(text),
        *_cards(text),
    ]
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _stated(text: str) -> Iterator[Span]:
    for label in _LABEL.finditer(text):
        words = _STATED_WORDS.match(text, label.end()) if label["password"] else None
        if words and _is_passphrase(label, words):
            yield words.span("words")
        if not (stated := _STATED.match(text, label.end())):
            continue
        start = stated.start("quoted" if stated["quoted"] else "bare")
        value = stated["quoted"] or stated["bare"].rstrip(".,;:?)\"'")
        if not _NOT_A_VALUE.match(value) or (label["code"] and value.isdigit()):
            end = start + len(value)
            if _is_secret(label, stated, value, ends_sentence=bool(_SENTENCE_END.match(text, end))):
                yield start, end


def _is_secret(label: re.Match[str], stated: re.Match[str], value: str, *, ends_sentence: bool) -> bool:
    before = _before(label)
    if label["code"]:
        # "Pune, PIN code 411001" is how a postcode is written in India.
        is_postcode = len(value) == 6 and before.endswith(", ") and not stated["english"]
        return bool(re.fullmatch(r"\d{3,8}", value)) and not (is_postcode or _OTHER_PIN.search(before))
    if not label["password"]:
        return len(value) >= 16 and " " not in value and bool(re.search(r"\d", value))
    if stated["quoted"] or (len(value) >= 4 and _UNLIKE_A_WORD.search(value.rstrip("!"))):
        return True
    is_plain_word = len(value) >= 5 and not _DESCRIBES.fullmatch(value.rstrip("!"))
    return is_plain_word and ends_sentence and _names_a_plain_word(stated, value, before)


def _names_a_plain_word(stated: re.Match[str], value: str, before: str) -> bool:
    """After most languages' "is", a plain word is more often a description, and no list has them all."""
    if stated["to"]:  # "The password to Gmail" states none, and "changed my password to …" does.
        return bool(_CHANGING.search(before))
    verb = _verb(stated)
    is_german_noun = verb == "ist" and value.istitle()
    return bool(stated["colon"] or stated["english"]) or is_german_noun or verb in ("lautet", "是")


def _is_passphrase(label: re.Match[str], stated: re.Match[str]) -> bool:
    """Whether the words are the secret itself. Talk about one is mostly grammar and description."""
    verb, words = _verb(stated), stated["words"].rstrip("!").split()
    is_named = verb in ("is", "is now") or (label["phrase"] and (stated["colon"] or verb == "lautet"))
    if not is_named or _OPENS_REMARK.fullmatch(words[0]):
        return False
    grammar = [word for word in words if len(word) < 3 or not terms.count_words(word)]
    talk = sum(word in grammar or bool(_DESCRIBES.fullmatch(word)) for word in words)
    if label["phrase"]:  # It may well be a sentence.
        return 2 * talk <= len(words)
    return not grammar and 2 * talk < len(words)


def _verb(stated: re.Match[str]) -> str:
    return (stated["verb"] or "").strip(" :").lower()


def _before(found: re.Match[str]) -> str:
    return found.string[max(found.start() - 40, 0) : found.start()]


def _cards(text: str) -> Iterator[Span]:
    for found in _CARD.finditer(text):
        if _has_check_digit(found[0]) and not _OTHER_NUMBER.search(_before(found)):
            yield found.span()


def _has_check_digit(number: str) -> bool:
    """Luhn's test."""
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
