"""The small classes of English words that a dictionary of meanings leaves out."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("a an the this that these those my your his its our their any some 's")
AUXILIARIES = _words(
    "am is are was were be been being do does did doing have has had having "
    "can could may might must shall should will would 'd 'll 'm 're 've"
)
PREPOSITIONS = _words(
    "about across along around as at away back by down for from in into of off on onto out over "
    "regarding through to toward towards up upon via with within"
)
FILLERS = _words("then also just yet still already now ever really please")
LINKS = _words(
    "and or but so if there here it anything something else what which how i me we us "
    "before after since during"
)
# The person whom a text is about goes by many names.
THE_PERSON = _words("user they them themselves you he him himself she her herself")
FUNCTION_WORDS = ARTICLES | AUXILIARIES | PREPOSITIONS | FILLERS | LINKS | THE_PERSON

# How an agent opens a note to itself. These say that there is an intention, not what it is about.
ASKING = _words(
    "ask check find follow see confirm verify inquire enquire learn know hear revisit circle touch"
)
URGING = _words("remind nudge prompt encourage suggest recommend propose offer")
OPENERS = ASKING | URGING | _words("get make sure want need remember tell let mention say bring base later")
CLAUSE_STARTS = _words("if how what which about") | ARTICLES
# Signs that a text is about something still to be done, and about something done.
WISHES = _words("want like wish need require plan intend interested")
WISHES |= _words("should shall will would may can 'd 'll")
PAST = _words("did was were has have had been 've")
# Words that take their meaning from their neighbours, or only ask how things stand.
LIGHT_WORDS = _words(
    "get go going done come make take give put set turn keep end manage able happen want like wish need "
    "plan try status progress update outcome result news well ok okay fine good success successful "
    "successfully succeed smoothly work feel think look thing ask"
)

NEGATIONS = _words(
    "no not never none nobody nothing neither nor without except instead against "
    "avoid avoids avoided avoiding stop stops stopped stopping refuse refuses refused refusing"
)
# One of these on one side only is enough to make another text.
DECISIVE_WORDS = _words(
    "who whom whose when where why much many all every only until next last previous "
    "today tomorrow yesterday tonight morning afternoon evening night noon midnight weekend "
    "hour day week month quarter year hourly daily weekly monthly quarterly yearly "
    "spring summer autumn winter monday tuesday wednesday thursday friday saturday sunday "
    "january february march april june july august september october november december"
)
# Two texts differ if one has a word from the left, and the other one from the right instead.
CONTRASTS = tuple(
    (_words(left), _words(right))
    for left, right in (
        ("before", "after since during"),
        ("during", "after"),
        ("over above", "under below"),
        ("and", "or"),
        ("he him his", "she her"),
        ("my our", "their his her your"),
    )
)
# Opposites when they follow the same word: "turn on" and "turn off".
PARTICLES = ({"on", "off"}, {"up", "down"}, {"in", "out"})
SOURCES = _words("from")
DESTINATIONS = _words("to into onto for")

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve"
_TEENS = "thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety hundred"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
NUMBERS = {
    word: str(first + step * place)
    for row, first, step in ((_UNITS, 0, 1), (_TEENS, 13, 1), (_TENS, 20, 10), (_ORDINALS, 1, 1))
    for place, word in enumerate(row.split())
} | {"half": "0.5", "dozen": "12", "thousand": "1000", "million": "1000000", "billion": "1000000000"}
