"""A page's characters as runs. PDFium is asked about words and text objects, as each call takes time."""

import ctypes
import math
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from materials.parsing import marks, symbols
from materials.parsing.pdf import calls, strikes
from materials.parsing.pdf.geometry import Box
from materials.parsing.pdf.hyphens import LINE_END_HYPHEN
from materials.parsing.pdf.pieces import CELL_GAP, RIGHT_TO_LEFT, RULE_GAP, TIGHT_CELL_GAP, Run
from materials.parsing.pdf.shapes import WHITE

# Where it starts and ends: among the characters, and then on the page.
Stretch = tuple[int, int, float, float]

# PDFium puts no line end after a hyphen that it takes for one.
LINE = re.compile(f"[^\\s{LINE_END_HYPHEN}][^\r\n{LINE_END_HYPHEN}]*{LINE_END_HYPHEN}?|{LINE_END_HYPHEN}")
WORD = re.compile(r"[^ ]+")
LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})
# Text is read in this many directions, so that a scan's slight skew makes no new one.
DIRECTIONS = 24
ROTATIONS = [
    (math.cos(n * math.tau / DIRECTIONS), math.sin(n * math.tau / DIRECTIONS)) for n in range(DIRECTIONS)
]
UNREADABLE_SIZE = 1.5
# Word's stock bullets keep their private-use codes when another font stands in for theirs.
WORD_BULLETS = {"\uf0b7": "•", "\uf0a7": "▪", "\uf0d8": "➢", "\uf076": "❖"}
# In ems: a space, and how far kerning can take a few words from the sum of their letters' widths.
SPACE_WIDTH = 0.27
KERNING = 0.5


class TextLayer:
    """`runs` holds the visible text by its direction, and `unseen` the text that a reader is not shown."""

    def __init__(self, page: pdfium.PdfPage, has_background: Callable[[Box], bool]) -> None:
        self._layer = page.get_textpage()
        self._raw = ctypes.byref(self._layer.raw.contents)
        self._owner: Callable[[int], int | None] = partial(calls.text_object, self._raw)
        self._has_background = has_background
        self._page_box = page.get_bbox()
        self._rect, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._colour = [ctypes.c_uint() for _ in range(4)]
        self._to_rect, self._to_matrix = ctypes.byref(self._rect), ctypes.byref(self._matrix)
        self._to_origin = ctypes.byref(self._x), ctypes.byref(self._y)
        self._to_colour = tuple(map(ctypes.byref, self._colour))
        self._fonts: dict[int | None, str] = {}
        self._widths: defaultdict[str, dict[str, float]] = defaultdict(lambda: {" ": SPACE_WIDTH})
        self._cos, self._sin = ROTATIONS[0]
        # Each run's font and the address of its text object, by its `order`.
        self._sources: dict[int, tuple[str, int | None]] = {}
        self.characters = self._characters()
        self.runs: defaultdict[int, list[Run]] = defaultdict(list)
        self.unseen: defaultdict[int, list[Run]] = defaultdict(list)
        self.symbol_spans: list[range] = []
        for number, line in enumerate(LINE.finditer(self.characters)):
            for start, end in self._objects(line.start(), line.end()):
                self._read_object(start, end, number)

    def unmapped(self, step: int) -> list[bool]:
        """A font without a Unicode map yields glyph numbers, which pass for text until someone reads them."""
        has_error = partial(calls.has_map_error, self._raw)
        sample = range(step // 2, len(self.characters), step)
        if 1 not in map(has_error, sample[::2]):  # Then no two in a row are unmapped, nor most of them.
            return []
        return [
            has_error(index) == 1 and not any(index in span for span in self.symbol_spans) for index in sample
        ]

    def text_within(self, box: Box) -> str:
        return str(self._layer.get_text_bounded(*box, errors="replace")).translate(LIGATURES)

    def strike_out(self, lines: list[Box]) -> None:
        """Mark the characters that any of these lines passes through."""
        for runs in self._directions() if lines else ():
            for run, ends in strikes.crossed(runs, (line.turned(self._cos, self._sin) for line in lines)):
                middles = {index: sum(self._along(index)) / 2 for index in self._inked(run)}
                struck = {
                    index for index, x in middles.items() if any(left < x < right for left, right in ends)
                }
                runs += self._marked(run, struck, marks.STRUCK)

    def hide(self, objects: set[int], is_shown: Callable[[Box], bool]) -> list[Box]:
        """Mark the characters of these text objects that are not shown, and give their boxes."""
        boxes: list[Box] = []
        for runs in self._directions():
            for run in [run for run in runs if self._sources[run.order][1] in objects]:
                unshown = {index: box for index in self._inked(run) if not is_shown(box := self._box(index))}
                # A stop or an underscore among shown letters has only missed the middle of its box.
                if any(self.characters[index].isalnum() for index in unshown) or len(unshown) == len(
                    self._inked(run)
                ):
                    runs += self._marked(run, set(unshown), marks.HIDDEN)
                    boxes += unshown.values()
        return boxes

    def set_aside_overwritten(self) -> None:
        """Hidden text that lies just under shown text would be read mixed with it."""
        for direction, runs in self.runs.items():
            shown = [run for run in runs if marks.HIDDEN not in run.marks]
            boxes = [run.box for run in shown]
            for run in (run for run in runs if marks.HIDDEN in run.marks):
                is_under = any(map(partial(run.box.meets, margin=-run.size / 3), boxes))
                (self.unseen[direction] if is_under else shown).append(run)
            runs[:] = shown

    def part_at(self, direction: int, walls: Callable[[Run], list[float]]) -> None:
        """Cut each run where an upright rule passes between two of its characters."""
        self._cos, self._sin = ROTATIONS[direction]
        for run in list(self.runs[direction]):
            places = walls(run)
            if bisect(places, run.left + 1) < bisect(places, run.right - 1):
                edges = [(index, *self._along(index)) for index in self._inked(run)]
                cuts = [
                    index
                    for (_, left, end), (index, start, right) in pairwise(edges)
                    if start - end > RULE_GAP
                    and bisect(places, (left + end) / 2) < bisect(places, (start + right) / 2)
                ]
                self.runs[direction] += self._cut(run, cuts)

    def _directions(self) -> Iterator[list[Run]]:
        for direction, runs in self.runs.items():
            self._cos, self._sin = ROTATIONS[direction]
            yield runs

    def _inked(self, run: Run) -> list[int]:
        """A space goes with the letter before it, since one that PDFium has added has no place of its own."""
        return [index for index in range(run.start, run.end) if self.characters[index] != " "]

    def _marked(self, run: Run, indices: set[int], mark: str) -> list[Run]:
        """Like `_cut`, at the ends of the stretches to be marked."""
        starts = [next(part) for _, part in groupby(self._inked(run), indices.__contains__)]
        rest = self._cut(run, starts[1:])
        for part in (run, *rest):
            if part.start in indices:
                part.marks += (mark,)
                self._write(part)
        return rest

    def _cut(self, run: Run, starts: list[int]) -> list[Run]:
        """End the run at the first of these characters, and give the runs that start at each."""
        rest = [replace(run, start=start, end=end) for start, end in pairwise([*starts, run.end])]
        if rest:
            run.end = starts[0]
            for part in (run, *rest):
                inked = self._inked(part)
                edges = *self._along(inked[0]), *self._along(inked[-1])
                part.left, part.right = min(edges), max(edges)
                self._write(part)
        return rest

    def _write(self, run: Run) -> None:
        text = self._text(run.start, run.end, self._sources[run.order][0])
        words = text.rstrip(" ")
        run.text = marks.marked(words, *run.marks) + text[len(words) :]

    def _characters(self) -> str:
        """One for each of PDFium's indices, which its faster call does not always give."""
        count = self._layer.count_chars()
        text: str = self._layer.get_text_range(errors="surrogatepass") if count else ""
        if len(text) != count:
            codes = (raw.FPDFText_GetUnicode(self._layer.raw, index) for index in range(count))
            text = "".join(chr(min(code, 0x10FFFF)) for code in codes)
        return text.replace("\x02", LINE_END_HYPHEN).replace("\t", " ")

    def _objects(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """The stretches of a line that each have one font, size and colour, with the spaces after them."""
        if self._owner(start) == self._owner(start + len(self.characters[start:end].rstrip(" ")) - 1):
            yield start, end
            return
        inked = [index for index in range(start, end) if self.characters[index] != " "]
        position = 0
        while position < len(inked):
            owner, low, high = self._owner(inked[position]), position, len(inked) - 1
            if self._owner(inked[high]) != owner:
                step = 1  # Gallop, since some programs draw each letter by itself.
                while low + step < high and self._owner(inked[low + step]) == owner:
                    low, step = low + step, step * 2
                high = min(low + step, high)
                while high - low > 1:
                    middle = (low + high) // 2
                    low, high = (middle, high) if self._owner(inked[middle]) == owner else (low, middle)
                high = low
            yield inked[position], inked[high + 1] if high + 1 < len(inked) else end
            position = high + 1

    def _read_object(self, start: int, end: int, line: int) -> None:
        matrix, item = self._matrix, ctypes.c_void_p(self._owner(start))
        calls.matrix(self._raw, start, self._to_matrix)
        calls.origin(self._raw, start, *self._to_origin)
        size = calls.font_size(self._raw, start)
        turn = math.atan2(matrix.b, matrix.a) + math.pi * (size < 0)
        direction = round(turn / math.tau * DIRECTIONS) % DIRECTIONS
        self._cos, self._sin = ROTATIONS[direction]
        baseline = self._y.value * self._cos - self._x.value * self._sin
        box = self._box(start)
        size = abs(size * (matrix.d * self._cos - matrix.c * self._sin))
        if size < 3:  # A Type 3 font can have any size in name.
            size = max(size, box[3] - box[1], box[2] - box[0], 0.01)
        into = self.unseen if size < UNREADABLE_SIZE or self._is_unseen(item, start, box) else self.runs
        font = self._font(item)
        for first, after, left, right in self._stretches(start, end, size, font):
            self._sources[order := len(self._sources) + 1] = font, item.value
            text = self._text(first, after, font)
            into[direction].append(Run(text, left, right, baseline, size, order, line, first, after))

    def _stretches(self, start: int, end: int, size: float, font: str) -> Iterator[Stretch]:
        """Parted at wide gaps, since one object can hold a whole row of a table."""
        text = self.characters[start:end].rstrip(" ")
        if not text.isascii() and RIGHT_TO_LEFT.search(text):
            yield from self._words(start, end)
            return
        widths = self._widths[font]
        for letter in set(text).difference(widths):
            left, right = self._along(start + text.index(letter))
            widths[letter] = (right - left) / size
        whole = start, start + len(text), self._along(start)[0], self._along(start + len(text) - 1)[1]
        first, left = start, whole[2]
        for index, gap_start, gap_end in self._gaps(whole, size, widths):
            yield first, index, left, gap_start
            first, left = index, gap_end
        yield first, end, left, max(whole[3], left)

    def _gaps(
        self, stretch: Stretch, size: float, widths: dict[str, float]
    ) -> Iterator[tuple[int, float, float]]:
        """Each wide gap's next character and edges, found by halving text that is wider than its letters."""
        start, end, left, right = stretch
        text = self.characters[start:end]
        excess = abs((right - left) / size - sum(map(widths.__getitem__, text)))
        if len(text) < 2 or excess < (KERNING if " " in text else TIGHT_CELL_GAP):
            return
        space = text.find(" ", len(text) // 2)
        space = space if space > 0 else text.rfind(" ")
        # Letter spacing can set two cells apart with no space between them.
        cut = space if space > 0 else len(text) // 2
        before, after = start + len(text[:cut].rstrip(" ")), end - len(text[cut:].lstrip(" "))
        gap_start, gap_end = self._along(before - 1)[1], self._along(after)[0]
        yield from self._gaps((start, before, left, gap_start), size, widths)
        are_figures = self.characters[before - 1].isdigit() and self.characters[after].isdigit()
        if gap_end - gap_start > (TIGHT_CELL_GAP if are_figures else CELL_GAP) * size:
            yield after, gap_start, gap_end
        yield from self._gaps((after, end, gap_end, right), size, widths)

    def _words(self, start: int, end: int) -> Iterator[Stretch]:
        """Word by word, as a right-to-left line jumps about."""
        spans = [word.span() for word in WORD.finditer(self.characters, start, end)]
        for (first, after), following in zip(spans, [*(span[0] for span in spans[1:]), end], strict=True):
            edges = [*self._along(first), *self._along(after - 1)]
            yield first, following, min(edges), max(edges)

    def _box(self, index: int) -> Box:
        rect = self._rect
        calls.loose_box(self._raw, index, self._to_rect)
        return Box(rect.left, rect.bottom, rect.right, rect.top)

    def _along(self, index: int) -> tuple[float, float]:
        """Where a character starts and ends, in the direction of its text."""
        rect = self._rect
        calls.loose_box(self._raw, index, self._to_rect)
        if self._cos == 1:
            return rect.left, rect.right
        return Box(rect.left, rect.bottom, rect.right, rect.top).turned(self._cos, self._sin)[::2]

    def _is_unseen(self, item: ctypes.c_void_p, index: int, box: Box) -> bool:
        left, bottom, right, top = self._page_box
        if box[2] < left or box[0] > right or box[3] < bottom or box[1] > top:
            return True
        mode = calls.render_mode(item)
        is_blank = mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE
        if mode == raw.FPDF_TEXTRENDERMODE_FILL and calls.fill_colour(self._raw, index, *self._to_colour):
            red, green, blue, opacity = self._colour
            is_blank = not opacity.value or (red.value >= WHITE and min(green.value, blue.value) >= WHITE)
        return is_blank and not self._has_background(box)

    def _font(self, item: ctypes.c_void_p) -> str:
        if (key := calls.font(item)) not in self._fonts:
            name = ctypes.create_string_buffer(128)
            raw.FPDFFont_GetBaseFontName(ctypes.cast(key, raw.FPDF_FONT), name, len(name))
            self._fonts[key] = name.value.decode("latin-1")
        return self._fonts[key]

    def _text(self, start: int, end: int, font: str) -> str:
        text = self.characters[start:end]
        if text.isascii() and symbols.draws_letters(font):
            return text
        if not text.isascii() and RIGHT_TO_LEFT.search(text):
            text = self._with_ligatures_in_order(start, end)
        # Where the file has no map of its own, PDFium gives a symbol font's codes as they are.
        is_raw = symbols.is_symbol_font(font) and (
            calls.has_map_error(self._raw, start) == 1 or "ding" in font.lower()
        )
        if symbols.is_symbol_font(font):
            self.symbol_spans.append(range(start, end))
        text = symbols.letters_mapped(symbols.mapped(text, font, only_private=not is_raw), font)
        if text.strip() in WORD_BULLETS:
            return text.replace(text.strip(), WORD_BULLETS[text.strip()])
        return text if text.isascii() else text.translate(LIGATURES)

    def _with_ligatures_in_order(self, start: int, end: int) -> str:
        """PDFium reverses right-to-left text letter by letter, even the letters that share one glyph."""
        pieces = []
        for _, indices in groupby(range(start, end), self._layer.get_charbox):
            glyph = "".join(self.characters[index] for index in indices)
            pieces.append(glyph[::-1] if glyph.isalpha() and RIGHT_TO_LEFT.match(glyph) else glyph)
        return "".join(pieces)
