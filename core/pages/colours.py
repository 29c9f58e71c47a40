"""A tenant's accent, made darker or lighter only as far as text needs to stay readable."""

Colour = tuple[int, ...]

READABLE = 4.5  # WCAG's level AA
WHITE, BLACK = (255, 255, 255), (0, 0, 0)
# From colours.css: a card, and the background that is closest to the text's own lightness.
LIGHT_CARD, LIGHT_SUNKEN = WHITE, (0xF3, 0xF2, 0xEE)
DARK_CARD, DARK_SUNKEN = (0x1C, 0x22, 0x20), (0x26, 0x2D, 0x2B)


def stylesheet(accent: str) -> str:
    colour = tuple(bytes.fromhex(accent.removeprefix("#")))
    light = _variables(colour, LIGHT_CARD, LIGHT_SUNKEN, towards=BLACK)
    dark = _variables(colour, DARK_CARD, DARK_SUNKEN, towards=WHITE)
    return f":root {{ {light} }}\n@media (prefers-color-scheme: dark) {{ :root {{ {dark} }} }}\n"


def _variables(colour: Colour, card: Colour, sunken: Colour, *, towards: Colour) -> str:
    wash = _mix(card, colour, 0.09)
    shades = (_mix(colour, towards, step / 50) for step in range(51))
    accent = next(one for one in shades if min(contrast(one, wash), contrast(one, sunken)) >= READABLE)
    named = {"accent": accent, "on-accent": card, "accent-wash": wash}
    return " ".join(f"--{name}: #{bytes(value).hex()};" for name, value in named.items())


def _mix(colour: Colour, other: Colour, share: float) -> Colour:
    return tuple(round(a + (b - a) * share) for a, b in zip(colour, other, strict=True))


def contrast(one: Colour, other: Colour) -> float:
    darker, lighter = sorted([_luminance(one), _luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: Colour) -> float:
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else float(((part + 0.055) / 1.055) ** 2.4)
        for part in (channel / 255 for channel in colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
