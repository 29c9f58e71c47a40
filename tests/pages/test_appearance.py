import io
import re
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

from core.actions.appearance import set_appearance
from core.errors import Invalid
from core.pages import colours
from core.principal import Standing

SVG = b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'


def image(kind="PNG", size=(800, 400)):
    Image.new("RGB", size, "orange").save(file := io.BytesIO(), kind)
    return file.getvalue()


def dress(host, **fields):
    with host.inside():
        return set_appearance(host.who, **fields)


def test_what_is_typed_is_stored_as_browsers_write_it(host):
    origins = [" HTTPS://App.Example.com:443/ ", "http://localhost:3000", "https://app.example.com"]
    tenant = dress(host, title=" Acme ", accent="#F80", logo=image("JPEG") + b"<script>", app_origins=origins)
    assert (tenant.title, tenant.accent) == ("Acme", "#ff8800")
    assert tenant.app_origins == ["https://app.example.com", "http://localhost:3000"]
    logo = Image.open(io.BytesIO(tenant.logo))
    assert (logo.format, logo.size) == ("PNG", (192, 96))
    assert b"<script>" not in tenant.logo

    tenant = dress(host, logo=b"", app_origins=[])
    assert (tenant.accent, bytes(tenant.logo), tenant.app_origins) == ("#ff8800", b"", [])


def test_a_wrong_field_is_named_and_nothing_is_saved(host):
    origins = (
        "app.example.com",
        "*",
        "https://*.example.com",
        "https://a.example/chat",
        "https://a@b.example",
    )
    for field, value in [
        ("accent", "red;}body{display:none"),
        *(("logo", wrong) for wrong in (SVG, image()[:200], image("TIFF", (8, 8)), b"x" * 3 * 2**20)),
        *(("app_origins", [wrong]) for wrong in (*origins, "javascript://a", "http://a:70000", "")),
    ]:
        with pytest.raises(Invalid) as refusal:
            dress(host, title="Changed", **{field: value})
        assert refusal.value.field == field
    assert dress(host).title == ""


@pytest.mark.parametrize("accent", ["#ffff00", "#ffffff", "#000000", "#0000ff", "#777777", "#ff8800"])
def test_any_accent_is_readable_in_both_schemes(accent):
    light, dark = (
        {name: tuple(bytes.fromhex(value)) for name, value in re.findall(r"--([\w-]+): #(\w+)", line)}
        for line in colours.stylesheet(accent).splitlines()
    )
    css = Path(finders.find("sayso/colours.css")).read_text()
    grounds = [tuple(bytes.fromhex(one)) for one in re.findall(r"--(?:page|card|sunken): #(\w{6})", css)]
    assert len(grounds) == 5  # and white
    for scheme, behind in ((light, grounds[:2]), (dark, grounds[2:])):
        for ground in (*behind, scheme["accent-wash"], scheme["on-accent"]):
            assert colours.contrast(scheme["accent"], ground) >= 4.5
    assert colours.contrast((0x76,) * 3, colours.WHITE) == pytest.approx(4.54, abs=0.01)


def test_an_admin_sets_the_look_and_pages_wear_it_under_the_same_policy(host, other_host):
    plain = host.browser("ann").get("/me/")
    admin, address = host.browser("ada", Standing.ADMIN), f"/admin/core/tenant/{host.tenant.pk}/look/"
    form = {
        "title": "Acme <Travel>",
        "accent": "#f80",
        "app_origins": "https://a.example\r\nhttps://b.example",
    }

    refused = admin.post(address, form | {"logo": SimpleUploadedFile("logo.png", SVG)})
    assert "SVG is not accepted" in refused.text
    assert admin.post(address, form | {"logo": SimpleUploadedFile("logo.png", image())}).status_code == 302

    link = host.post("/sign-in-links", {"user": "ann"})["url"]
    for page in (host.browser("ann").get("/me/"), Client().get(link)):
        assert "Acme &lt;Travel&gt;" in page.text
        assert page["Content-Security-Policy"] == plain["Content-Security-Policy"]
        logo, _, css = sorted(re.findall(r'"(/look/[^"]+)"', page.text), reverse=True)
        assert Client().get(logo)["Content-Type"] == "image/png"
        assert "--accent:" in Client().get(css).text
    assert "/look/" not in other_host.browser("ann").get("/me/").text
