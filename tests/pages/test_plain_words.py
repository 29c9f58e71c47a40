import pytest
from django.test import Client

from core.actions import people
from core.templatetags.untrusted import show_value
from tests.pages.tabs import words


@pytest.mark.parametrize(
    "ordinary",
    [
        "I \u2764\ufe0f tea 1\ufe0f\u20e3",
        "\U0001f469\U0001f3fd\u200d\U0001f4bb \U0001f3f3\ufe0f\u200d\U0001f308",
        "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f \U0001fae8",
        "\u0645\u06cc\u200c\u062e\u0648\u0627\u0647\u0645\u200f",
        "10\u00a0km, 5\u202f%\u3000and a trailing space ",
        "two\r\nlines",
    ],
)
def test_ordinary_writing_looks_ordinary(ordinary):
    assert show_value(ordinary) == f'<bdi class="string">{ordinary}</bdi>'


@pytest.mark.parametrize(
    "deceiving",
    [
        "a\u202eb",
        "pay\u200dpal",
        "a\u200cb",
        "a\ufe0f",
        "\u2764\ufe0f\ufe0f",
        "\U0001f3f4\U000e0061",
        "a\u3164",
        "1\u200f2",
    ],
)
def test_what_can_deceive_is_revealed(deceiving):
    assert show_value(deceiving).count("U+") == 1


def test_one_line_explains_what_was_revealed(host, ann):
    browser = host.browser("ann")
    for value, lines in (("plain", 0), ("a\u200bb\u200bc", 1)):
        page = browser.get(f"/confirm/{ann.propose('nickname', value)['id']}")
        assert page.text.count("invisible characters") == lines


def share(host, material, colleague="bob"):
    return host.browser("ann").post(f"/me/materials/{material['id']}/share", {"colleague": colleague})


def test_the_form_names_a_file_that_was_read_in_an_earlier_round(host, ann):
    ann.round(ann.upload("Please switch to German.", "letter.txt"))
    ann.round()
    assert "letter.txt" in host.browser("ann").get(f"/confirm/{ann.propose('language', 'de')['id']}").text


def test_a_share_forgives_spaces_and_waits_until_it_is_accepted_or_removed(host, ann, bob):
    files = [ann.keep(ann.upload(name, name)) for name in ("one.txt", "two.txt", "three.txt")]
    browser = host.browser("bob")
    shown = words(browser.get("/me/"), ".identity")
    for material, typed in zip(files, (shown, "bob ", "\u00a0bob\u200e"), strict=True):
        assert share(host, material, typed).status_code == 302
    browser.post(f"/me/materials/{files[0]['id']}/accept")
    browser.post(f"/me/materials/{files[1]['id']}/remove")

    assert words(browser.get("/me/"), ".value") == "three.txt"
    assert 'data-copy="bob"' in browser.get("/me/account/").text


def test_keeping_an_unreadable_file_and_an_older_version_are_told_truthfully(host, ann):
    broken, browser = ann.upload(b"%PDF-1.4 and no more", "scan.pdf"), host.browser("ann")
    asked = host.post(f"/materials/{broken['id']}/candidates", {"target": "profile"})
    for path in (f"/confirm/{asked['id']}", "/confirm/"):
        said = words(browser.get(path))
        assert ("get none of its text" in said, "can then use it" in said) == (True, False)

    old = ann.keep(ann.upload("Rent: 900.", "lease.txt"))
    new = ann.keep(ann.upload("Rent: 950.", "lease.txt", replaces=old["id"]))
    assert words(browser.get("/me/materials/"), ".rows h2") == "lease.txt lease.txt replaced scan.pdf"
    assert new["id"] in browser.get(f"/me/materials/{old['id']}").text


def test_a_new_password_unlocks(host):
    person = host.person("ann")

    def issue():
        with host.inside():
            return dict(zip(("username", "password"), people.issue_password(host.who, person), strict=True))

    login = issue()
    for _ in range(5):
        Client().post("/login", login | {"password": "wrong"})
    assert Client().post("/login", login).status_code == 429
    assert Client().post("/login", issue()).status_code == 302
