"""The Excel formats that change what a number means: 15%, €20, 5 kg, or the postcode 01067."""

import re

from materials.parsing.office import layout

BUILT_IN = {9: "0%", 10: "0.00%"}
CURRENCY = re.compile(r"\[\$([^\]-]+)|(?<!\[)([$€£¥₹₩])")
LITERALS = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|[_*].')
# No comma may end the digits: that would scale the number to the unit, as in thousands.
WITH_UNIT = re.compile(r'[#0,.]{0,30}[#0](?:\\? )?"([^"]+)"')


def by_style(defined: dict[int, str], used: list[int]) -> dict[int, str]:
    """From a workbook's own format codes, and the id of the format that each of its styles uses."""
    known = BUILT_IN | defined
    codes = (known.get(format_id, "").partition(";")[0] for format_id in used)
    return {style: code for style, code in enumerate(codes) if formatted(1.0, code)}


def formatted(value: float, code: str) -> str | None:
    """None where the bare number says it all. Nothing is rounded."""
    number = layout.number(value)
    if "%" in LITERALS.sub("", code):
        return f"{layout.number(value * 100)}%"
    if re.fullmatch("0{2,20}", code):
        return number.zfill(len(code))
    if currency := CURRENCY.search(code):
        sign = currency[1] or currency[2]
        is_after = re.search("[0#]", LITERALS.sub("", code[: currency.start()]))
        return f"{number} {sign}" if is_after else f"{'-' * (value < 0)}{sign}{number.removeprefix('-')}"
    if unit := WITH_UNIT.fullmatch(code):
        return f"{number} {unit[1].strip()}"
    return None
