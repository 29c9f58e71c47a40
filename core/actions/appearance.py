"""How a tenant's pages look, and which of its applications they may report to or return to."""

import io
import re
from collections.abc import Sequence
from typing import Any

from PIL import Image, ImageOps

from core.errors import Invalid
from core.models import Tenant
from core.origins import as_app_origin, as_origin
from core.principal import Principal
from core.records import audit
from core.records.activity import CoreActivity

MOST_ORIGINS = 100
LONGEST_ORIGIN, LONGEST_TITLE = 300, 200
# Never SVG, which can hold scripts, and would be served from the origin of the confirm form.
LOGO_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
LOGO_RULE = "Give a whole PNG, JPEG, WebP or GIF image. SVG is not accepted."
MOST_LOGO_BYTES, MOST_LOGO_PIXELS = 2 * 2**20, 25_000_000
LOGO_BOX = (384, 96)  # three times what a page shows


def set_appearance(
    who: Principal,
    *,
    title: str | None = None,
    accent: str | None = None,
    logo: bytes | None = None,
    app_origins: Sequence[str] | None = None,
) -> Tenant:
    """None leaves a field as it is, and an empty value removes it. `logo` is an image file's bytes."""
    wanted: dict[str, Any] = {
        "title": title and _title(title),
        "accent": accent and _accent(accent),
        "logo": logo and _logo(logo),
        "app_origins": None if app_origins is None else _origins(app_origins),
    }
    tenant = Tenant.objects.select_for_update(no_key=True).get(pk=who.tenant_id)
    changes = {name: new for name, new in wanted.items() if new is not None and new != getattr(tenant, name)}
    if changes:
        vars(tenant).update(changes)
        tenant.save(update_fields=list(changes))
        audit.record(who, CoreActivity.TENANT_CHANGED, tenant, settings=dict.fromkeys(changes, "changed"))
    return tenant


def _title(given: str) -> str:
    if len(given.strip()) > LONGEST_TITLE:
        raise Invalid("title", f"Use at most {LONGEST_TITLE} characters.")
    return given.strip()


def _accent(given: str) -> str:
    found = re.fullmatch(r"#?([0-9a-f]{3}|[0-9a-f]{6})", given.strip().lower())
    if found is None:
        raise Invalid("accent", "Give a colour in hex, such as #0b6b5b.")
    return "#" + (found[1] if len(found[1]) == 6 else "".join(digit * 2 for digit in found[1]))


def _origins(given: Sequence[str]) -> list[str]:
    if len(given) > MOST_ORIGINS:
        raise Invalid("app_origins", f"List at most {MOST_ORIGINS} origins.")
    origins = []
    for number, text in enumerate(given, 1):
        origin = as_origin(text.strip()) or as_app_origin(text.strip())
        if len(text) > LONGEST_ORIGIN or not origin:
            raise Invalid(
                "app_origins",
                f"Entry {number} is no origin. Write it as https://app.example.com, with any port, "
                "and no path or wildcard. An international name goes in its xn-- form. "
                "For your app's own scheme, write myapp://confirmed, or myapp:// for all of its addresses.",
            )
        origins.append(origin)
    return list(dict.fromkeys(origins))


def _logo(content: bytes) -> bytes:
    """Drawn again as a small PNG, so that nothing but its pixels is ever served."""
    too_large = Invalid(
        "logo", f"Use at most {MOST_LOGO_BYTES // 2**20} MiB and {MOST_LOGO_PIXELS // 10**6} million pixels."
    )
    if len(content) > MOST_LOGO_BYTES:
        raise too_large
    try:
        with Image.open(io.BytesIO(content), formats=LOGO_FORMATS) as given:
            if given.width * given.height > MOST_LOGO_PIXELS:
                raise too_large
            logo = ImageOps.exif_transpose(given).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError):
        raise Invalid("logo", LOGO_RULE) from None
    logo.thumbnail(LOGO_BOX)
    logo.info.clear()
    logo.save(drawn := io.BytesIO(), "PNG", optimize=True)
    return drawn.getvalue()
