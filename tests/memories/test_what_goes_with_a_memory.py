"""Forgetting removes what its page lists, and offers the rest of that conversation."""

import re

import pytest

from tests.memories.helpers import saved, status


@pytest.fixture
def talk(host, ann):
    ann.round()
    memory = ann.remember("Is pregnant.")
    ann.remember("Sails.")
    ann.call("intention.log", content="Ask how the pregnancy is going", source_memory_id=memory)
    ann.call("intention.log", content="Ask about the midwife")
    ann.propose("topics", ["prenatal yoga"])
    ann.decide(ann.call("memory.propose", text="Is pregnant with twins.", replaces=memory), "decline")
    ann.decide(ann.call("memory.propose", text="Bought a crib."), "decline")
    return memory


def test_what_names_a_memory_goes_with_it_and_the_rest_is_offered_unticked(host, talk, database_text):
    browser = host.browser("ann")
    page = browser.get(f"/me/memories/{talk}").text
    going, offered = page.split("go with it:")[1].split("came from the same conversation")
    assert ("pregnancy is going" in going, "with twins" in going) == (True, True)
    boxes = {text: pk for pk, text in re.findall(r'name="also" value="([^"]+)">.*?<bdi>(.*?)</bdi>', offered)}
    texts = [re.sub("<.*?>", "", text) for text in boxes]
    assert sorted(texts) == ["Ask about the midwife", "Bought a crib.", "Sails.", "topics: prenatal yoga"]

    browser.post(
        "/me/memories/forget", {"memory": talk, "also": [pk for t, pk in boxes.items() if "yoga" in t]}
    )

    stored = database_text()
    assert [word for word in ("pregnan", "yoga", "midwife", "crib") if word in stored] == ["midwife", "crib"]
    assert saved(host) == ["Sails."]


def test_forgetting_a_conversation_removes_what_its_page_listed_and_nothing_later(
    host, ann, talk, database_text
):
    browser, path = host.browser("ann"), f"/me/memories/conversation/{ann.id}"
    words, page = ("pregnan", "twins", "yoga", "midwife", "crib", "Sails"), browser.get(path).text
    assert all(word in page for word in words)
    later = ann.call("memory.propose", text="Rows.")

    browser.post(path, {"newest": re.search(r'name="newest" value="([^"]+)"', page)[1]})

    stored = database_text()
    assert ([word for word in words if word in stored], status(host, later)) == ([], "pending")


def test_a_request_to_forget_shows_what_goes_with_the_memory(host, ann, talk, database_text):
    asked = ann.call("memory.forget", id=talk)
    browser = host.browser("ann")
    for path in ("/confirm/", f"/confirm/{asked['id']}"):
        assert "pregnancy is going" in browser.get(path).text
    ann.decide(asked)
    assert "pregnan" not in database_text()


def test_a_replaced_memory_takes_no_intention_with_it(host, ann, talk):
    ann.remember("Has a son.", replaces=talk)
    assert "pregnancy is going" in str(ann.call("intention.list"))
