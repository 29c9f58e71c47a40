"""What an Excel format adds to a number: 15%, R$ 20, 5 kg, or the postcode 01067.

The libraries for these formats round as Excel does, and a rounded value is a wrong one to compute with.
"""

import operator
import re
from functools import lru_cache

from materials.parsing import marks, tables
from materials.parsing.draft import Draft

# Excel shows these in the currency of its reader's country, unless the file defines them.
CURRENCIES = {5, 6, 7, 8, 42, 44}
CURRENCY_NOTE = "Some numbers are amounts in a currency that the file does not name."
BUILT_IN = {9: "0%", 10: "0.00%"}
TOKEN = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|[_*].|(?i:General|E[+-]0+)|.', re.DOTALL)
CONDITION = re.compile(r"\[([<>=]{1,2})(-?\d+(?:\.\d+)?)\]")
COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
DATE_OR_TIME = re.compile(r"(?i)[ymdhs]|\[[hms]+\]")
PLACES = {"0", "#", "?"}
LITERAL_POINTS = {'"."', "\\."}
# The 8 of `# ?/8` belongs to a fraction, which is given as a decimal, and is no unit.
FIXED_DENOMINATOR = re.compile(r"(?<=[?#0]/)[1-9]\d*")


def by_style(defined: dict[int, str], used: list[int], draft: Draft) -> dict[int, str]:
    """From a workbook's own format codes, and the id of the format that each of its styles uses."""
    if CURRENCIES & set(used) - defined.keys():
        draft.note(CURRENCY_NOTE)
    known = BUILT_IN | defined
    codes = (known.get(format_id, "") for format_id in used)
    return {style: code for style, code in enumerate(codes) if code and code.lower() != "general"}


def formatted(value: float, code: str) -> str | None:
    """None for a date or time. Nothing is rounded, and thousands are not grouped."""
    sections = _sections(code)
    if not code or any(DATE_OR_TIME.fullmatch(token) for token in sections[0]):
        return None
    tokens = _section_for(value, sections)
    places = [n for n, token in enumerate(tokens) if token in PLACES or token.lower() in {"general", "@"}]
    if not places:
        words = _literal(tokens).strip()
        if not words and value:
            return marks.hidden(tables.number(value))
        return words if any(map(str.isalpha, words)) else tables.number(value)
    before, digits, after = tokens[: places[0]], tokens[places[0] : places[-1] + 1], tokens[places[-1] + 1 :]
    prefix, suffix = _literal(before).lstrip(), _literal(after).rstrip()
    size = abs(value) * 100 ** min(tokens.count("%"), 2)
    points = [n for n, token in enumerate(digits) if token in LITERAL_POINTS]
    if not _can_follow(size, prefix, digits, suffix):
        return tables.number(value)
    if any(map(str.isalpha, prefix + suffix)):
        # Each comma after the digits drops three of them, and a word such as kEUR or million says so.
        size /= 1000 ** min(after.count(","), 4)
    if len(points) == 1 and not size.is_integer():
        # Excel scales only by thousands, so `0"."0,"万"` writes a point of its own to count in ten thousands.
        size, digits = size / 10 ** len(digits[points[0] + 1 :]), []
    if value < 0:
        # Accounts show a negative number in brackets or in red. Here it always has its minus.
        prefix, suffix = (
            "-" + re.sub("[-−(]", "", prefix).lstrip(),
            re.sub(r"^\)|[-−)]$", "", suffix).rstrip(),
        )
    return re.sub(" +", " ", f"{prefix}{_digits(size, digits)}{suffix}")


def _can_follow(size: float, prefix: str, digits: list[str], suffix: str) -> bool:
    """Not with words among the digits, as in `0 "dollars" .00 "cents"`, nor with more digits beside them."""
    if prefix[-1:].isdigit() or suffix[:1].isdigit():
        return False
    words = _literal([token for token in digits if token not in PLACES | LITERAL_POINTS]).strip(" /")
    return not words or (size.is_integer() and not {".", ",", "/"} & set(digits))


@lru_cache(maxsize=1024)
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in TOKEN.findall(FIXED_DENOMINATOR.sub("?", code[:255])):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections[:3]


def _section_for(value: float, sections: list[list[str]]) -> list[str]:
    conditions = [next(filter(None, map(CONDITION.fullmatch, tokens)), None) for tokens in sections]
    if not any(conditions):
        index = 1 if value < 0 else 2 if value == 0 else 0
        return sections[index if index < len(sections) else 0]
    for tokens, test in zip(sections, conditions, strict=True):
        if test is None or COMPARISONS.get(test[1], operator.ne)(value, float(test[2])):
            return tokens
    return ["General"]


def _literal(tokens: list[str]) -> str:
    pieces = []
    for token in tokens:
        if token.startswith("[$"):
            pieces.append(token[2:-1].partition("-")[0])
        elif token[0] in '"\\':
            pieces.append(token[1:].removesuffix('"'))
        elif token[0] == "*" or (len(token) == 1 and token not in ".,"):
            pieces.append(" " if token[0] == "*" else token)
    return "".join(pieces)


def _digits(size: float, pattern: list[str]) -> str:
    """Only a whole number is laid into its pattern, as a postcode or a telephone number is."""
    number = tables.number(size)
    if not number.isdecimal() or {".", ",", "/"} & set(pattern) or not PLACES & set(pattern):
        return number
    left, shown = list(number), []
    for token in reversed(pattern):
        if token in PLACES:
            shown.append(left.pop() if left else "0" * (token == "0"))
        else:
            shown.append(_literal([token]))
    return ("".join(left) + "".join(reversed(shown))).strip() or "0"
