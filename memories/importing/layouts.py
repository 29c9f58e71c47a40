"""Finds the records in a file, which may be JSON, a table or a list. It says what it passes over."""

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import chardet

from memories.importing.names import NAMES, may_name_someone, plain

_IS_JSON = re.compile(r'\A\s*\{|^[ \t]*(\[\s*)?\{\s*"|\A\s*\[\s*["\]]', re.MULTILINE)
_SPANS_LINES = re.compile(r"[{\[][ \t]*\n")
_CODE_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_VALUE = re.compile(r"\S")
_LIST_NAMES = ("results", "memories", "data", "items")
# How many `get_all` gives by default, from version 2 of mem0 and before it.
_MEM0_LIMITS = (20, 100)
_SEPARATORS = ",;\t|"
_MOST_TITLE_LINES = 20
_ITEM = re.compile(
    r"(?P<bullet>(?:[-*+•–]|\d{1,4}[.)])\s+(?:\[[ xX]\]\s+)?)?"
    r"(?P<dated>(?:\[(?P<date>(?=[^\]]{0,30}\d\d)[^\]]{6,40})\]|\[(?:date )?unknown\]"
    r"|(?P<bare_date>\d{1,4}[-/.]\d\d?[-/.]\d{2,4})(?=\s*[-–—:]))[\s.:–—-]*)?"
    r"(?P<text>.*)",
    re.IGNORECASE,
)


@dataclass
class Contents:
    """Each is a list of a place, such as "line 3", and what is there."""

    records: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    problems: list[tuple[str, str]] = field(default_factory=list)
    notes: list[tuple[str, str]] = field(default_factory=list)
    # The export itself says that there is more.
    is_cut_short: bool = False


def read(content: bytes) -> Contents:
    contents = Contents()
    text = _tidied(content.decode(json.detect_encoding(content), errors="surrogateescape"))
    if _IS_JSON.search(text):
        _read_json(text, contents)
        return contents
    if (encoding := chardet.detect(content, max_bytes=len(content) or 1)["encoding"]) is None:
        raise UnicodeError("It is not text. Save a spreadsheet as CSV, and unpack an archive.")
    if not encoding.lower().startswith(("utf", "ascii")):
        contents.notes.append(
            ("the file", f"It was read as {encoding}. If letters are wrong, save it as UTF-8.")
        )
    lines = _tidied(content.decode(encoding)).split("\n")
    if header := _find_header(lines):
        _read_table(lines, *header, contents)
    elif _looks_like_a_table(lines):
        contents.problems.append(("line 1", "This is a table with no column named text. Give it a header."))
    else:
        _read_list(lines, contents)
    return contents


def _tidied(text: str) -> str:
    """With plain newlines, and without the fence that a chat puts around what it writes."""
    return _CODE_FENCE.sub("", io.StringIO(text, newline=None).read())


def _read_json(text: str, contents: Contents) -> None:
    documents = list(_json_documents(text, contents))
    is_alone = len(documents) == 1 and not contents.problems
    exports: list[tuple[str, dict[str, Any], list[Any]]] = []
    for place, document in documents:
        wrapper = document if isinstance(document, dict) else {}
        listed = next(
            (wrapper[name] for name in _LIST_NAMES if isinstance(wrapper.get(name), list)), document
        )
        if not isinstance(listed, list):
            _add_json_record(place, document, {}, contents)
            continue
        exports.append((place, wrapper, listed))
        owner = {name: value for name, value in wrapper.items() if may_name_someone(name)}
        for number, record in enumerate(listed, 1):
            _add_json_record(
                f"entry {number}" if is_alone else f"{place}, entry {number}", record, owner, contents
            )
    _check_pages(exports, contents)


def _json_documents(text: str, contents: Contents) -> Iterator[tuple[str, Any]]:
    """One value, or many after one another. A bad line stops nothing, but a bad indented value does."""
    decoder, start, end, line = json.JSONDecoder(), 0, 0, 1
    while found := _VALUE.search(text, end):
        line, start = line + text.count("\n", start, found.start()), found.start()
        try:
            document, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "it is nested too deeply, or holds an overlong number")
            is_last = _SPANS_LINES.match(text, start)
            at = getattr(error, "lineno", line) if is_last else line
            rest = f" Nothing from line {line} on was read." if is_last else ""
            contents.problems.append((f"line {at}", f"This is not JSON: {cause.removesuffix(' at')}.{rest}"))
            end = len(text) if is_last else text.find("\n", start) + 1 or len(text)
        else:
            yield f"line {line}", document


def _add_json_record(place: str, record: Any, owner: dict[str, Any], contents: Contents) -> None:
    if isinstance(record, str):
        record = {"text": record}
    if isinstance(record, dict):
        contents.records.append(
            (place, owner | {name: one for name, one in record.items() if one is not None})
        )
    else:
        contents.problems.append((place, 'Give an object, such as {"user": "ann", "text": "Sails."}.'))


def _check_pages(exports: list[tuple[str, dict[str, Any], list[Any]]], contents: Contents) -> None:
    """mem0's service says how many there are in all. Its library silently stops at a limit."""
    held = 0
    for number, (place, page, listed) in enumerate(exports, 1):
        held += len(listed)
        if number < len(exports) and exports[number][1].get("previous"):
            continue
        total = page.get("count", page.get("total"))
        if page.get("next") or (isinstance(total, int) and held < total):
            contents.is_cut_short = True
            told = (
                f"The export is cut short: it holds {held} of {total or 'more'} memories. Fetch every page."
            )
            contents.problems.append((place, told))
        held = 0
    longest = max((len(listed) for _, _, listed in exports), default=0)
    for place, page, listed in exports:
        if len(listed) == longest in _MEM0_LIMITS and set(page) & {"results", "count"} == {"results"}:
            told = f"The export may be cut short: mem0 stops at {longest} unless given a larger top_k."
            contents.problems.append((place, told))


def _rows(lines: list[str], separator: str, *, strict: bool = False) -> Any:
    return csv.reader(
        (f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=strict
    )


def _find_header(lines: list[str]) -> tuple[int, str] | None:
    """The index of the line that names a column of text, and its separator."""
    found = [
        (len(cells), -index, separator)
        for index, line in enumerate(lines[:_MOST_TITLE_LINES])
        for separator in _SEPARATORS
        if set(map(plain, cells := next(_rows([line[:10_000]], separator)))) & set(NAMES["text"])
        and (len(cells) > 1 or (line.strip(' "').isalpha() and not any(lines[:index])))
        and not any(cell.rstrip().endswith(".") for cell in cells)
        and (not any(lines[:index]) or _has_rows(lines[index + 1 :], separator, len(cells)))
    ]
    if not found:
        return None
    columns, index, separator = max(found)
    return -index, separator if columns > 1 else "\t"


def _has_rows(below: list[str], separator: str, columns: int) -> bool:
    """Whether a header further down has a table below it, as a line of a list that says "text" has not."""
    rows = [line for line in below[:_MOST_TITLE_LINES] if line.strip()]
    return 2 * sum(line.count(separator) >= columns - 1 for line in rows) > len(rows)


def _looks_like_a_table(lines: list[str]) -> bool:
    """Read as a list, its rows would all go to one person. In prose, a space follows a comma."""
    filled = [line.strip() for line in lines if line.strip()]
    rows = [line for line in filled if re.search(r"[^\W\d]\"?[,;]\S|\d[,;][^\d\s]|\w\t|\|", line)]
    names_a_user = filled and set(map(plain, re.split(f"[{_SEPARATORS}]", filled[0]))) & set(NAMES["user"])
    return bool(names_a_user) or len(rows) > len(filled) / 2


def _read_table(lines: list[str], start: int, separator: str, contents: Contents) -> None:
    contents.notes += [
        (f"line {number}", "This is above the header, and was left out.")
        for number, line in enumerate(lines[:start], 1)
        if plain(line)
    ]
    rows = _rows(lines[start:], separator, strict=True)
    header = [name.strip() for name in next(_rows(lines[start : start + 1], separator))]
    names = [name or f"column {number}" for number, name in enumerate(header, 1)]
    if len(set(map(plain, names))) < len(names):
        contents.problems.append((f"line {start + 1}", "Two columns have the same name."))
        return
    while True:
        place = f"line {start + rows.line_num + 1}"
        try:
            cells = [cell.strip() for cell in next(rows)]
        except StopIteration:
            return
        except csv.Error:
            contents.problems.append(
                (place, f"A quotation mark is out of place, up to line {start + rows.line_num}.")
            )
            continue
        if any(cells[len(header) :]):
            told = (
                f"This has more cells than the header. Put text that holds {separator!r} in quotation marks."
            )
            contents.problems.append((place, told))
        elif cells != header and "".join(cells).strip("-: "):
            contents.records.append((place, dict(zip(names, cells, strict=False))))


def _read_list(lines: list[str], contents: Contents) -> None:
    items = [(number, line, _ITEM.match(line.strip())) for number, line in enumerate(lines, 1)]
    has_marks = any(item and (item["bullet"] or item["dated"]) for _, _, item in items)
    last_number = None
    # A bullet such as "Allergies:", and how far it is indented. The items below it mean nothing without it.
    parent, parent_depth = "", 0
    for number, line, item in items:
        if item is None or not line.strip("-=*_`~ \t"):
            continue
        text, is_marked = item["text"].strip(), item["bullet"] or item["dated"]
        depth = len(line) - len(line.lstrip())
        parent = parent if depth > parent_depth else ""
        below = lines[number] if number < len(lines) else ""
        if is_marked and text.endswith(":") and below.strip() and below[: depth + 1].isspace():
            parent, parent_depth, last_number = f"{parent} {text}".strip(), depth, None
            continue
        text = f"{parent} {text}".strip() if is_marked or last_number is None else text
        is_title = has_marks and not contents.records and not text.endswith((".", "。", "!", "?"))
        if not is_marked and has_marks and line[0].isspace() and last_number == number - 1:
            contents.records[-1][1]["text"] += f" {text}"
        elif not is_marked and (is_title or text.startswith("#") or text.rstrip("*").endswith(":")):
            contents.notes.append((f"line {number}", "This was taken for a heading, and left out."))
            continue
        else:
            contents.records.append(
                (f"line {number}", {"text": text, "date": item["date"] or item["bare_date"]})
            )
        last_number = number
