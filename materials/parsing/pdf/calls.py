"""The PDFium functions called for each word or shape, without ctypes' costly conversion of each argument.

So nothing checks the arguments. Pass an index as an `int`, and all else as a ctypes pointer or `byref`.
"""

import ctypes
from typing import Any

import pypdfium2.raw as raw


def _unchecked(function: Any, result: Any = ctypes.c_int) -> Any:
    call = ctypes.cast(function, ctypes.PYFUNCTYPE(result))
    call.argtypes = None  # type: ignore[assignment]
    return call


# These three give an address, which is to be wrapped in a `c_void_p` before it is passed on.
text_object = _unchecked(raw.FPDFText_GetTextObject, ctypes.c_void_p)
font = _unchecked(raw.FPDFTextObj_GetFont, ctypes.c_void_p)
segment = _unchecked(raw.FPDFPath_GetPathSegment, ctypes.c_void_p)
font_size = _unchecked(raw.FPDFText_GetFontSize, ctypes.c_double)
render_mode = _unchecked(raw.FPDFTextObj_GetTextRenderMode)
fill_colour = _unchecked(raw.FPDFText_GetFillColor)
matrix = _unchecked(raw.FPDFText_GetMatrix)
origin = _unchecked(raw.FPDFText_GetCharOrigin)
loose_box = _unchecked(raw.FPDFText_GetLooseCharBox)
has_map_error = _unchecked(raw.FPDFText_HasUnicodeMapError)
bounds = _unchecked(raw.FPDFPageObj_GetBounds)
object_colour = _unchecked(raw.FPDFPageObj_GetFillColor)
draw_mode = _unchecked(raw.FPDFPath_GetDrawMode)
segment_point = _unchecked(raw.FPDFPathSegment_GetPoint)
segment_kind = _unchecked(raw.FPDFPathSegment_GetType)
