import re

from selectolax.lexbor import LexborHTMLParser

from tests.cast import AGENT


def texts(opened):
    return [memory["text"] for memory in opened["memories"]]


def saved(host, user="ann"):
    return sorted(memory["text"] for memory in host.get(f"/memories?user={user}&limit=500")["results"])


def status(host, confirmation):
    return host.get(f"/confirmations/{confirmation['id']}")["status"]


def batch(host, *memories, user="ann", **options):
    listed = [{"text": one} if isinstance(one, str) else one for one in memories]
    return host.post("/memory-proposals", {"user": user, "agent": AGENT, "memories": listed}, **options)


def boxes(page):
    """Each row's id, and whether it starts ticked."""
    found = re.findall(r'<input type="checkbox" name="item" value="([^"]+)"([^>]*)>', page.text)
    return {item: rest.endswith(" checked") for item, rest in found}


def decide(browser, path, items, decision="confirm", **fields):
    ids = [item if isinstance(item, str) else item["id"] for item in items]
    return browser.post(path, {"decision": decision, "item": ids, **fields}, follow=True)


def send(browser, page, **changes):
    """Send the confirm form of `page` as a browser would, with these fields changed."""
    form, fields = LexborHTMLParser(page.text).css_first("form[data-keeps-choices]"), {}
    for one in form.css("input[type=hidden], input[checked]"):
        fields.setdefault(one.attrs["name"], []).append(one.attrs["value"] or "")
    fields |= {one.attrs["name"]: one.text() for one in form.css("textarea")}
    return browser.post(
        page.wsgi_request.get_full_path(), fields | {"decision": "confirm"} | changes, follow=True
    )


def load(host, *memories, user="ann"):
    """The host proposes, and the person confirms all."""
    asked = batch(host, *memories, user=user)
    decide(host.browser(user), f"/confirm/{asked['id']}", asked["results"])
    return [result["id"] for result in asked["results"]]
