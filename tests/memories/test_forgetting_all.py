from tests.pages.tabs import Tab, words

PATH = "/me/memories/forget-all"


def remembered(session):
    return [one["text"] for one in session.call("memory.search")["results"]]


def test_forgetting_all_removes_what_its_page_says_and_nothing_else(host):
    host.declare(memories=True)
    ann, bob, browser = host.session("ann"), host.session("bob"), host.browser("ann")
    pregnant, _ = ann.remember("Is pregnant."), ann.remember("Sails.")
    bob.remember("Rows.")
    ann.round()
    ann.call("intention.log", content="Ask how the pregnancy is going", source_memory_id=pregnant)
    ann.call("intention.log", content="Remind them to water the ferns")
    waiting = ann.call("memory.propose", text="Keeps bees.")
    assert PATH in browser.get("/me/memories/").text

    said, tab = words(browser.get(PATH)), Tab(browser, PATH)
    ann.decide(waiting)
    tab.send()

    assert ("2 memories" in said, "pregnancy" in said, "ferns" in said) == (True, True, False)
    assert (remembered(ann), remembered(bob)) == (["Keeps bees."], ["Rows."])
    left = words(browser.get("/me/intentions/"))
    assert ("2 memories are forgotten" in left, "pregnancy" in left, "ferns" in left) == (True, False, True)


def test_a_post_that_no_page_led_to_forgets_nothing(host):
    host.declare(memories=True)
    (ann := host.session("ann")).remember("Sails.")
    assert "1 memory" in words(host.browser("ann").post(PATH, {"shown_at": "soon"}))
    assert remembered(ann) == ["Sails."]
