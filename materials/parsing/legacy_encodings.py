"""Guesses the encoding of text that is not Unicode and does not say what it is.

charset-normalizer judges the whole text, so a few accents among much ASCII, or a short file, leave it
guessing. This first keeps the encodings in which the words around those bytes are spelled plausibly.
"""

import re
import unicodedata
from collections import Counter

from charset_normalizer import from_bytes

# The letters beyond ASCII that one language uses.
WESTERN = (
    "àâæçéèêëîïôœùûüÿ",
    "äöüßé",
    "áéíñóúü",
    "áâãàçéêíóôõúü",
    "àèéìòù",
    "åäöé",
    "æøåéè",
    "àçèéíïòóúü",
    "áðéíóúýþæö",
    "äöõüšž",
    "éëïèöü",
)
CENTRAL = ("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "áéíóöőúüű", "čćđšž", "ăâîşţ")
CYRILLIC = (
    "абвгдеёжзийклмнопрстуфхцчшщъыьэюя",
    "абвгґдеєжзиіїйклмнопрстуфхцчшщьюя",
    "абвгдђежзијклљмнњопрстћуфхцчџшѓѕќ",
)
GREEK = ("αβγδεζηθικλμνξοπρσςτυφχψωάέήίόύώϊϋΐ",)
ALPHABETS = {
    "cp1252": WESTERN,
    "cp1250": CENTRAL,
    "cp1251": CYRILLIC,
    "cp1254": ("çğıİöşüâî",),
    "cp1257": ("ąčęėįšųūž", "āčēģīķļņšūž"),
    "cp1253": GREEK,
    "cp1255": ("אבגדהוזחטיךכלםמןנסעףפץצקרשת",),
    "cp1256": ("ءآأؤإئابةتثجحخدذرزسشصضطظعغـفقكلمنهوىيپچژگک",),
    "cp874": ("".join(map(chr, range(0xE01, 0xE47))),),
    "iso8859-2": CENTRAL,
    "iso8859-7": GREEK,
    "iso8859-15": WESTERN,
    "koi8-u": CYRILLIC,
    "cp866": CYRILLIC,
    "iso8859-5": CYRILLIC,
    "mac-roman": WESTERN,
    "cp850": WESTERN,
    "cp852": CENTRAL,
}
# The commonest letters of each script, which make up most of any real text in it.
FREQUENT = frozenset("оеаинтсрвлкіαοιετσνηυρπκμςיוהלמארתבשנاليمونرتبةعدهานรอกเงมยลวดทสตะ")
# For double-byte encodings: the standard that orders characters by frequency, and its everyday range.
EVERYDAY = {
    "cp932": ("shift_jis", b"\x81\x40", b"\x98\x72"),
    "cp949": ("euc_kr", b"\xb0\xa1", b"\xc8\xfe"),
    "gb18030": ("gb2312", b"\xb0\xa1", b"\xd7\xf9"),
    "cp950": ("big5", b"\xa4\x40", b"\xc6\x7e"),
    "euc_jp": ("shift_jis", b"\x81\x40", b"\x98\x72"),
}
SIGNS = frozenset("€£¥¢§©®™°±×÷µ²³½¼¾ºª«»‹›„“”‘’–—…•·¿¡№\xa0\xad،؛؟")
SIGNS_IN_WORDS = frozenset("’–—…·\xa0\xad")
SPACE = re.compile(rb"\s")
SPACED_WORDS = re.compile(r"[^\x00-\x7f] (?=[^\x00-\x7f])")
HIGH_BYTE = re.compile(rb"[\x80-\xff]")
SAMPLE_BYTES = 3000
TIE = 0.02
USUAL = "cp1252"
# What any other encoding must make up for, so that a tie goes to the usual one.
UNUSUAL_COST = 0.1


def guess_encoding(data: bytes) -> str:
    sample = _sample(data)
    costs = {name: _oddness(sample, name) for name in (*ALPHABETS, *EVERYDAY)}
    least = min(costs.values())
    tied = [name for name, cost in costs.items() if cost <= least + TIE and name != USUAL]
    if costs[USUAL] == least:
        return USUAL
    if len(tied) == 1:
        return tied[0]
    matches = from_bytes(sample, cp_isolation=tied, preemptive_behaviour=False)
    best = matches.best()
    return next((name for name in tied if best and sample.decode(name, "replace") == str(best)), tied[0])


def _sample(data: bytes) -> bytes:
    """The stretches around bytes beyond ASCII, wherever in the file they are."""
    pieces, position, size = [], 0, 0
    while size < SAMPLE_BYTES and (found := HIGH_BYTE.search(data, position)):
        start = max(position, found.start() - 20)
        # A space or line end is never the second half of a character.
        ending = SPACE.search(data, found.start() + 40, found.start() + SAMPLE_BYTES)
        position = ending.end() if ending else found.start() + SAMPLE_BYTES
        pieces.append(data[start:position])
        size += position - start
    return b"".join(pieces)


def _oddness(sample: bytes, encoding: str) -> float:
    """About 0 when every character beyond ASCII looks at home, and 1 or more when none does."""
    text = f" {sample.decode(encoding, 'replace')} "
    places = [(text[i - 1], text[i], text[i + 1]) for i in range(1, len(text) - 1) if not text[i].isascii()]
    cost = 4.0 * text[:-2].count("\ufffd") + UNUSUAL_COST * (encoding != USUAL)
    if encoding in EVERYDAY:
        cost += sum(_ideograph_oddness(*place, encoding) for place in places)
        cost += _script_oddness([character for _, character, _ in places], text, encoding)
    else:
        cost += sum(_spelling_oddness(*place) for place in places)
        cost += _alphabet_oddness([c for _, c, _ in places if c.isalpha() and c not in SIGNS], encoding)
    return cost / max(len(places), 1)


def _spelling_oddness(before: str, character: str, after: str) -> float:
    if unicodedata.category(character) == "Mn":
        return 0 if not before.isascii() else 2
    if character in SIGNS or not character.isalpha():
        is_in_word = before.isalpha() and after.isalpha() and character not in SIGNS_IN_WORDS
        return is_in_word + (character not in SIGNS) + 0.3 * (not before.isascii() and not after.isascii())
    cost = 1.0 * (character.isupper() and before.islower())
    if _is_latin(character):
        return cost + 0.6 * (not before.isascii() and not after.isascii())
    return cost + 1.5 * any(other.isascii() and other.isalpha() for other in (before, after))


def _alphabet_oddness(letters: list[str], encoding: str) -> float:
    counts = Counter(letter if letter == "İ" else letter.lower() for letter in letters)
    alphabets = ALPHABETS[encoding]
    foreign = min(sum(n for letter, n in counts.items() if letter not in alphabet) for alphabet in alphabets)
    unknown = sum(n for letter, n in counts.items() if letter not in "".join(alphabets))
    # Names from several Western languages often share a file.
    cost = (0.25 if encoding == USUAL else 0.6) * foreign + 0.6 * unknown
    if not _is_latin(alphabets[0][0]):
        cost += max(0, 0.65 * len(letters) - sum(counts[letter] for letter in FREQUENT))
    return cost + 0.1 * sum(map(str.isupper, letters))


def _ideograph_oddness(before: str, character: str, after: str, encoding: str) -> float:
    if "\u3000" <= character <= "\u301f" or "！" <= character <= "～" or character in SIGNS:
        return 0
    standard, first, last = EVERYDAY[encoding]
    is_everyday = first <= character.encode(standard, "ignore") <= last
    in_latin_word = sum(other.isascii() and other.isalpha() for other in (before, after))
    return 0.7 * (not is_everyday) + 0.5 * in_latin_word + 0.2 * (before.isascii() and after.isascii())


def _script_oddness(characters: list[str], text: str, encoding: str) -> float:
    """Korean and Chinese fill the same byte ranges, but only Korean puts spaces between words."""
    spaced = len(SPACED_WORDS.findall(text))
    if encoding == "cp949":
        return 0.1 * len(characters) if not spaced else 0
    return spaced


def _is_latin(letter: str) -> bool:
    return letter < "\u0250"
