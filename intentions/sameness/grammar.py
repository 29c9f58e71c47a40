"""The small classes of English words that a dictionary of meanings leaves out."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("a an the this that these those my your his its our their any some 's")
AUXILIARIES = _words(
    "am is are was were be been being do does did done doing have has had having "
    "can could may might must shall should will would 'd 'll 'm 're 've"
)
PREPOSITIONS = _words(
    "about across along around as at away back by down for from in into of off on onto out over "
    "regarding through to toward towards up upon via with within"
)
LINKS = _words(
    "and or but so if whether then there here it one anything something else also just yet still "
    "already now ever really please what which how i me we us"
)
# The person whom a want is about goes by many names.
THE_PERSON = _words("user they them themselves you he him himself she her herself")
FUNCTION_WORDS = ARTICLES | AUXILIARIES | PREPOSITIONS | LINKS | THE_PERSON

# How an agent opens a note to itself. These say that there is a want, not what it is about.
OPENERS = _words(
    "ask check find follow see confirm verify inquire enquire learn know hear get make sure want need "
    "remember remind nudge prompt tell let mention say bring raise revisit circle touch base "
    "suggest recommend propose offer next time later"
)
# Words that take their meaning from their neighbours, or only ask how things stand.
LIGHT_WORDS = _words(
    "get go come make take give put set turn keep end manage able happen want like wish need plan try "
    "status progress update outcome result news well ok okay fine good success successful successfully "
    "succeed smoothly work feel think look thing ask"
)

NEGATIONS = _words("no not never none nobody nothing neither nor without avoid stop refuse")
# One of these on one side only is enough to make another want.
DECISIVE_WORDS = _words(
    "who whom whose when where why much many all every only until "
    "today tomorrow yesterday tonight morning afternoon evening night noon midnight weekend "
    "hour day week month quarter year hourly daily weekly monthly quarterly yearly spring summer autumn winter "
    "monday tuesday wednesday thursday friday saturday sunday "
    "january february march april june july august september october november december"
)
# Two wants differ if one has a word from the left, and the other one from the right instead.
CONTRASTS = tuple(
    (_words(left), _words(right))
    for left, right in (
        ("before", "after since during"),
        ("during", "after"),
        ("over above", "under below"),
        ("for", "against"),
        ("and", "or"),
        ("this", "next last previous"),
        ("he him his", "she her"),
        ("my our", "their his her your"),
    )
)
# Opposites when they follow the same word: "turn on" and "turn off".
PARTICLES = ({"on", "off"}, {"up", "down"}, {"in", "out"})
SOURCES = _words("from")
DESTINATIONS = _words("to into onto for")

_CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
_ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
NUMBERS = {word: str(value) for row in (_CARDINALS, _ORDINALS) for value, word in enumerate(row.split())}
NUMBERS |= {
    word: str(30 + 10 * place)
    for place, word in enumerate("thirty forty fifty sixty seventy eighty ninety".split())
}
NUMBERS |= {
    "hundred": "100",
    "thousand": "1000",
    "million": "1000000",
    "billion": "1000000000",
    "half": "0.5",
    "dozen": "12",
}
