"""Form values, comments, layers and attached files, which are not part of any page's text."""

from contextlib import suppress
from functools import cached_property
from io import BytesIO
from typing import TYPE_CHECKING, Any

from materials.parsing.draft import Draft
from materials.parsing.html_text import page_from
from materials.parsing.members import read_embedded
from materials.parsing.outcomes import GapCode

if TYPE_CHECKING:
    from pypdf import PdfReader

MEDIA = {"/Sound", "/Movie", "/Screen", "/RichMedia", "/3D"}
RADIO_BUTTON, PUSH_BUTTON = 1 << 15, 1 << 16
MAX_FIELD_DEPTH = 32


class Annotations:
    def __init__(self, data: bytes, draft: Draft) -> None:
        self._data = data
        self._draft = draft
        self._written: set[str] = set()

    @cached_property
    def _reader(self) -> "PdfReader":
        from pypdf import PdfReader  # Slow to import and to open, and most files never need it.

        return PdfReader(BytesIO(self._data))

    @cached_property
    def has_layers_off(self) -> bool:
        """Whether some layer may not be shown when the file opens."""
        # The catalogue is in plain sight, or else packed in a stream of objects.
        if b"/OCProperties" in self._data or b"/ObjStm" in self._data:
            with suppress(Exception):  # PDFium opens damaged files that pypdf cannot.
                shown = _get(_get(self._reader.root_object, "/OCProperties"), "/D")
                return bool(_get(shown, "/OFF") or _get(shown, "/AS") or _get(shown, "/BaseState") == "/OFF")
        return False

    def read_page(self, number: int) -> None:
        where = f"page {number}"
        for index, reference in enumerate(_get(self._reader.pages[number - 1], "/Annots") or [], 1):
            with self._draft.part(place := f"{where}, annotation {index}"):
                annotation = reference.get_object()
                kind = _get(annotation, "/Subtype")
                if kind == "/Widget":
                    self._write_field(annotation, where, number)
                elif kind not in {"/Link", "/Popup"} and (comment := _comment(annotation)):
                    author = _text(_get(annotation, "/T")).strip()
                    self._draft.write(f"[comment] {author}{': ' * bool(author)}{comment}", where, page=number)
                if kind == "/FileAttachment":
                    data = annotation["/FS"]["/EF"]["/F"].get_data()
                    self._draft.job.count_unpacked(len(data))
                    read_embedded(data, _text(_get(annotation["/FS"], "/F")), self._draft, place, page=number)
                elif kind in MEDIA:
                    self._draft.gap(GapCode.UNSUPPORTED, place)

    def read_rest_of_form(self) -> None:
        """Fields that no page shows, and XFA forms, whose pages only ask for another viewer."""
        form = _get(self._reader.root_object, "/AcroForm")
        pending, seen = list(_get(form, "/Fields") or []), set()
        while pending:
            field = pending.pop().get_object()
            if id(field) not in seen:
                seen.add(id(field))
                self._write_field(field, "form", None)
                pending += _get(field, "/Kids") or []
        is_drawn_by_xfa = _get(self._reader.root_object, "/NeedsRendering") is not None or not seen
        if _get(form, "/XFA") and is_drawn_by_xfa:
            self._draft.gap(GapCode.UNSUPPORTED, "XFA form")

    def _write_field(self, field: Any, where: str, page: int | None) -> None:
        lineage = [field]
        while (parent := _get(lineage[-1], "/Parent")) and len(lineage) < MAX_FIELD_DEPTH:
            lineage.append(parent)

        def inherited(key: str) -> Any:
            return next((value for one in lineage if (value := _get(one, key)) is not None), None)

        value = _text(inherited("/V"))
        if inherited("/FT") == "/Btn":
            value = _button_state(value.removeprefix("/"), int(inherited("/Ff") or 0))
        for option in inherited("/Opt") or []:
            # A choice stores its code, and shows the words paired with it.
            if isinstance(pair := option.get_object(), list) and _text(pair[0]) == value:
                value = _text(pair[-1])
                break
        name = ".".join(filter(None, (_text(_get(one, "/T")) for one in reversed(lineage))))
        if value.strip() and (key := f"{name}: {value}") not in self._written:
            self._written.add(key)
            self._draft.write(f"{_text(inherited('/TU')) or name}: {value}", where, page=page)


def _get(dictionary: Any, key: str) -> Any:
    """Indexing follows an indirect reference, and `get` does not."""
    return dictionary[key] if isinstance(dictionary, dict) and key in dictionary else None


def _button_state(value: str, flags: int) -> str:
    """A box is ticked or not. A group of radio buttons has the chosen one's name."""
    if flags & PUSH_BUTTON:
        return ""
    if value in {"", "Off"}:
        return "☐"
    return value if flags & RADIO_BUTTON else f"☒ {value}"


def _comment(annotation: Any) -> str:
    return _text(_get(annotation, "/Contents")).strip() or page_from(_text(_get(annotation, "/RC"))).text


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(_text(item.get_object()) for item in value)
    if hasattr(value, "get_data"):
        value = value.get_data()
    if isinstance(value, bytes):
        value = value.decode("utf-16" if value.startswith(b"\xfe\xff") else "utf-8", "replace")
    return value.replace("\r\n", "\n").replace("\r", "\n") if isinstance(value, str) else ""
