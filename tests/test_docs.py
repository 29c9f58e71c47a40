import re
from pathlib import Path

from django.conf import settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("*/README.md")]


def test_the_settings_page_gives_every_limit_with_its_default():
    page = (ROOT / "docs/reference/settings.md").read_text()
    stated = {name: int(value) for name, value in re.findall(r"`(SAYSO_\w+)` \| (\d+)", page)}
    limits = re.findall(r"^SAYSO_\w+", (ROOT / "config/settings/limits.py").read_text(), re.MULTILINE)
    assert {name: stated.get(name) for name in limits} == {name: getattr(settings, name) for name in limits}


def test_every_link_between_pages_leads_to_a_file():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r'(?:]\(|src=")([\w./-]+)[#)"]', page.read_text())
    ]
    assert len(links) > 20
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_every_link_to_a_section_leads_to_a_heading():
    links = [
        (page.parent / path if path else page, anchor)
        for page in PAGES
        for path, anchor in re.findall(r"]\(([\w./-]*)#([^)]+)\)", page.read_text())
    ]
    assert len(links) > 20
    assert [(page.name, anchor) for page, anchor in links if anchor not in anchors_of(page)] == []


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}
