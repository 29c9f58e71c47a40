"""Gaps, failures and refused uploads, in plain words."""

import re

from django.conf import settings
from django.template.defaultfilters import filesizeformat
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from core.errors import Invalid, OverQuota, Problem, TooLarge, Unsupported
from core.pages.refusals import in_words
from materials.parsing.outcomes import FailureCode, GapCode

_WHY_UNREAD: dict[str, StrOrPromise] = {
    FailureCode.ENCRYPTED: _("It is protected by a password. Upload a copy without one."),
    FailureCode.CORRUPT: _("It is damaged."),
    FailureCode.NEEDS_OCR: _("It is a picture or a scan, and any text in it was not recognised."),
    FailureCode.NO_TEXT: _("It holds no text."),
    FailureCode.TOO_LARGE: _("It holds too much to read. Split it into smaller files."),
    FailureCode.TIMEOUT: _("Reading it took too long."),
    FailureCode.CRASHED: _("Reading it failed unexpectedly."),
    GapCode.UNRECOGNISED: _("No words could be made out in it."),
    GapCode.UNSUPPORTED: _("It is of a kind that Sayso cannot read."),
    GapCode.EXTERNAL: _("It is stored outside the file, and Sayso fetches nothing."),
    GapCode.UNDECODABLE: _("Its characters could not be decoded."),
}
_PLACES: dict[str, StrOrPromise] = {
    "page": _("page %s"),
    "pages": _("page %s"),
    "slide": _("slide %s"),
    "sheet": _("sheet %s"),
    "picture": _("picture %s"),
    "attachment": _("attachment %s"),
    "member": _("file %s"),
    "chapter": _("chapter %s"),
}
_MEDIA_TYPE = re.compile(r" \([\w.+-]+/[\w.+-]+\)")
_NUMBERED = re.compile(r"(\w+) (\d+(?:[-–]\d+)?)")
_EMBEDDED = re.compile(r"\bole\b|^embedded object \d")
_TECHNICAL = re.compile(r"XML|XFA|private-use|activex|metadata|media action")


def why_unread(code: str) -> StrOrPromise:
    """A parser from another package may use codes of its own."""
    return _WHY_UNREAD.get(code, code)


def place_in_words(where: str, member: str | None) -> str:
    """Where a gap lies. A file within a file goes by its name, if that is known, and never by its type."""
    parts = _MEDIA_TYPE.sub("", where).split(", ")
    told = [_part_in_words(part) for part in parts if not (member and part.startswith("member "))]
    place = ", ".join(filter(None, told))
    if member:
        return f"{member} ({place})" if place else member
    return place or str(_("a part of the file"))


def _part_in_words(part: str) -> str:
    """Parsers name places in English, and for programs. Other languages get the parts that we know."""
    if (numbered := _NUMBERED.fullmatch(part)) and numbered[1] in _PLACES:
        return _PLACES[numbered[1]] % numbered[2]
    if _EMBEDDED.search(part):
        return str(_("an embedded object"))
    return part if get_language() == settings.LANGUAGE_CODE and not _TECHNICAL.search(part) else ""


def why_refused(problem: Problem) -> StrOrPromise:
    match problem:
        case TooLarge():
            return _("That file is larger than %s.") % filesizeformat(settings.SAYSO_MAX_UPLOAD_BYTES)
        # That advice is written for the API, in English only.
        case Unsupported() if "advice" in problem.members and get_language() == settings.LANGUAGE_CODE:
            return f"Sayso cannot read that kind of file. {problem.members['advice']}"
        case Unsupported():
            return _("Sayso cannot read that kind of file. Try a PDF, an office document or plain text.")
        case OverQuota():
            limit = filesizeformat(settings.SAYSO_MAX_STORED_BYTES)
            return _("Your files may take up %s in all. Delete something first.") % limit
        case Invalid(code="empty_file"):
            return _("That file is empty.")
        case Invalid(field="charset"):
            return _("Choose an encoding from the list.")
        case Invalid():
            return _("Choose one file.")
    return in_words(problem)
