"""Word's fields that store no result, since Word draws their text from the code each time."""

import re

from materials.parsing import marks, symbols

# These mark a place, or their value is read elsewhere.
WORDLESS = {
    *("ADDIN", "ADVANCE", "ASK", "FORMCHECKBOX", "FORMDROPDOWN", "FORMTEXT", "HYPERLINK", "NEXT", "NUMPAGES"),
    *("PAGE", "PRIVATE", "RD", "SEQ", "SET", "TA", "TC", "TOC", "XE"),
}
SYMBOL = re.compile(r'SYMBOL\s+(\d{1,5}|0x[\da-f]{1,4})\b(?:.*?\\f\s*"([^"]+))?', re.IGNORECASE)
BUTTON = re.compile(r"(?:MACRO|GOTO)BUTTON\s+\S+\s+(.*)", re.IGNORECASE | re.DOTALL)
# A word with its reading above it. The list separator is the writer's: a comma or a semicolon.
READING_AID = re.compile(
    r"EQ\s[^(]*\\o[^(]*\(\s*\\s\s*\\(?:up|do)[^(]*\([^()]*\)\s*[,;](.*)\)", re.IGNORECASE
)
FRACTION = re.compile(r"EQ\s+\\f\s*\((\w+)[,;]\s*(\w+)\)", re.IGNORECASE)


def drawn_text(code: str, *, has_result: bool) -> str:
    """What a field shows whose result is empty or absent. One that is not known is kept as its code."""
    code = code.strip()
    name = code.upper().split()[0] if code else ""
    if symbol := SYMBOL.match(code):
        number = int(symbol[1], 10 if symbol[1].isdecimal() else 16)
        return symbols.mapped(chr(number), symbol[2] or "")
    if words := BUTTON.fullmatch(code) or READING_AID.fullmatch(code):
        return words[1]
    if fraction := FRACTION.fullmatch(code):
        return f"{marks.APART}{fraction[1]}/{fraction[2]}{marks.APART}"
    is_wordless = not name or name in WORDLESS or (has_result and name != "EQ")
    return "" if is_wordless else f"[field: {code}]"
