"""The properties of an Outlook item, and the fields of an appointment, a contact or a task.

Their ids are from [MS-OXPROPS].
"""

import datetime as dt
import locale
import struct
from typing import TYPE_CHECKING, Any

from materials.parsing.decoding import decode
from materials.parsing.draft import Draft

if TYPE_CHECKING:
    from oxmsg.storage import Storage

STRING, NARROW_STRING = 0x1F, 0x1E
CODE_PAGE, INTERNET_CODE_PAGE, LOCALE = 0x3FFD, 0x3FDE, 0x3FF1
# Each of Windows' code pages but the Western one, with the internet's for that script, and its languages.
CODE_PAGES = {
    874: ((), "th"),
    932: ((20932, 50220, 50221, 50222, 51932), "ja"),
    950: ((), "zh_TW zh_HK zh_MO"),
    936: ((52936, 54936), "zh"),
    949: ((50225, 51949), "ko"),
    1250: ((28592,), "bs cs hr hu pl ro sk sl sq"),
    1251: ((20866, 21866, 28595), "be bg kk ky mk mn ru sr tt uk"),
    1253: ((28597,), "el"),
    1254: ((28599,), "az tr"),
    1255: ((28598, 38598), "he"),
    1256: ((28596,), "ar fa ur"),
    1257: ((28594, 28603), "et lt lv"),
    1258: ((), "vi"),
}
NAME_MAP, NAME_ENTRIES, FIRST_NAMED = "__nameid_version1.0", "__substg1.0_00030102", 0x8000
# The first byte of the ids of each kind's own named properties.
KINDS = {"ipm.contact": 0x80, "ipm.task": 0x81, "ipm.appointment": 0x82, "ipm.schedule": 0x82}
NAMED_FIELDS = {
    0x820D: "Start",
    0x820E: "End",
    0x8215: "All day",
    0x8234: "Time zone",
    0x8232: "Repeats",
    0x8208: "Location",
    0x8104: "Start date",
    0x8105: "Due date",
    0x8101: "Status",
    0x8102: "Complete",
    0x810F: "Date completed",
    0x811F: "Owner",
    0x8083: "Email",
    0x8093: "Email 2",
    0x80A3: "Email 3",
    0x8062: "Instant messaging",
    0x801A: "Home address",
    0x801B: "Work address",
    0x801C: "Other address",
}
RECURRENCES = 0x8216, 0x8116
STATUSES = dict(enumerate(("not started", "in progress", "complete", "waiting", "deferred")))
CONTACT_FIELDS = {
    0x3001: "Name",
    0x3A4F: "Nickname",
    0x3A16: "Company",
    0x3A18: "Department",
    0x3A17: "Job title",
    0x3A19: "Office",
    0x3A46: "Profession",
    0x3A4E: "Manager",
    0x3A30: "Assistant",
    0x3A2E: "Assistant's phone",
    0x3A1A: "Primary phone",
    0x3A08: "Business phone",
    0x3A1B: "Business phone 2",
    0x3A57: "Company phone",
    0x3A09: "Home phone",
    0x3A2F: "Home phone 2",
    0x3A1C: "Mobile phone",
    0x3A1F: "Other phone",
    0x3A21: "Pager",
    0x3A24: "Business fax",
    0x3A25: "Home fax",
    0x3A51: "Web page",
    0x3A50: "Personal web page",
    0x3A48: "Partner",
    0x3A42: "Birthday",
    0x3A41: "Anniversary",
}


class Item:
    """A message, a recipient or an attachment. The last two are written in their message's code page."""

    def __init__(self, storage: "Storage", header: int, draft: Draft, outer: "Item | None" = None) -> None:
        from oxmsg.properties import Properties

        self.storage, self.properties, self._draft = storage, Properties(storage, header), draft
        self._by_id = {one.pid: one for one in self.properties}
        self._codec: str | None = self._own_codec() or (outer._codec if outer else None)
        self._named: dict[int, int] = outer._named if outer else _named_ids(storage)

    def text(self, *keys: int) -> str:
        """The first of these properties that holds any."""
        return next(filter(None, (self._value(key) for key in keys if self._is_text(key))), "")

    def fields(self, kind: str) -> dict[str, str]:
        """Only those of its own kind, since Outlook gives every item a task's defaults."""
        own = next((prefix for name, prefix in KINDS.items() if kind.startswith(name)), None)
        labels = dict(CONTACT_FIELDS) if own == KINDS["ipm.contact"] else {}
        labels |= {
            self._named[name]: label
            for name, label in NAMED_FIELDS.items()
            if name >> 8 == own and name in self._named
        }
        values = {label: self._value(key) for key, label in labels.items() if key in self._by_id}
        has_times = own == KINDS["ipm.appointment"] and not values.get("All day")
        return {label: _shown(value, has_time=has_times) for label, value in values.items()}

    @property
    def repeats(self) -> bool:
        return any(self._named.get(name) in self._by_id for name in RECURRENCES)

    def _is_text(self, key: int) -> bool:
        return key in self._by_id and self._by_id[key].ptyp in {STRING, NARROW_STRING}

    def _value(self, key: int) -> Any:
        one: Any = self._by_id[key]
        if one.ptyp == NARROW_STRING:
            data = self.storage.property_stream_bytes(key, NARROW_STRING).rstrip(b"\0")
            return decode(data, self._draft, self._codec, where="message").strip(" ")
        return one.value.strip("\0 ") if one.ptyp == STRING else one.value

    def _own_codec(self) -> str | None:
        """Many messages state only their language, or a code page for sending, which may be UTF-8."""
        number = self.properties.int_prop_value
        if stated := number(CODE_PAGE):
            return f"cp{stated}"
        sent_as, language = number(INTERNET_CODE_PAGE), locale.windows_locale.get(number(LOCALE) or 0, "")
        pages = [page for page, (others, _) in CODE_PAGES.items() if sent_as in (page, *others)]
        pages += [
            page for page, (_, names) in CODE_PAGES.items() if language.startswith(tuple(names.split()))
        ]
        return f"cp{pages[0]}" if pages else "cp1252" if language or sent_as in {1252, 28591} else None


def _named_ids(storage: "Storage") -> dict[int, int]:
    """Each file numbers its named properties for itself."""
    streams = (stream for one in storage.storages if one.name == NAME_MAP for stream in one.streams)
    entries = next((stream.bytes_ for stream in streams if stream.name == NAME_ENTRIES), b"")
    listed = struct.iter_unpack("<IHH", entries[: len(entries) // 8 * 8])
    return {name: FIRST_NAMED + index for name, kind, index in listed if not kind & 1}


def _shown(value: Any, *, has_time: bool) -> str:
    match value:
        case dt.datetime() if not 1601 < value.year < 4500:  # Outlook's ways to say "none".
            return ""
        case dt.datetime() if not has_time:
            # A day is stored as its midnight where the writer was.
            return (value + dt.timedelta(hours=12)).date().isoformat()
        case bool():
            return "yes" * value
        case float():
            return f"{value:.0%}"
        case int():
            return STATUSES.get(value, "")
    return ", ".join(str(value).splitlines())
