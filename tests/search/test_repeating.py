import pytest

from search.sameness.repeating import distinctive_traces, traces_left_by

MENU = (
    "Canteen Menu 2026\nMonday: lentil soup with bread, 4.50\nPlease ask Anna at counter 12 about 2 options."
)
NOTICE = "Lunch is served until 14:00 or 14:45, in portions of 100 g. To order, send an email before noon."
GERMAN = "Der Termin mit Anna ist am Montag. Bitte die Unterlagen zur Darmspiegelung mitbringen."


@pytest.mark.parametrize(
    ("source", "text", "repeats"),
    [
        (MENU, "Ask about their passport on Monday", False),
        (MENU, "Please remind them of the 2026 tax return in 2 weeks", False),
        (MENU, "Menu planning for the wedding: ask about bread", False),
        (MENU, "Ask whether Anna replied", True),
        (MENU, "Anna may know more", True),
        (MENU, "See if they liked the LENTIL dish", True),
        (MENU, "Check that it still costs 4,50", True),
        (MENU, "Send them to counter number 12", True),
        (MENU, "Suggest soup with bread", True),
        ("Rent is 1,500 a month.", "Ask if 1500 is too much", True),
        (NOTICE, "Remind them of the dentist at 14:00", False),
        (NOTICE, "Ask about the 100 euros", False),
        (NOTICE, "Offer to send an email about the tax return", False),
        (NOTICE, "Remind them of lunch before 14:45", True),
        (NOTICE, "Say that it is served only until 14:00", True),
        (NOTICE, "Remind them to order, send an email", True),
        (GERMAN, "Am Montag nach dem Termin für den Reisepass fragen", False),
        (GERMAN, "Fragen, wie die Darmspiegelung war", True),
        (GERMAN, "Fragen, ob Anna schon da war", True),
        ("Купить молоко и хлеб для Василисы.", "Спросить, когда нужно купить билеты", False),
        ("Купить молоко и хлеб для Василисы.", "Спросить про день рождения Василисы", True),
        ("我们的租赁合同三月到期。", "问一下我们的护照", False),
        ("我们的租赁合同三月到期。", "问一下租赁合同的事", True),
        ("", "Ask Anna", False),
    ],
)
def test_only_a_name_a_number_a_rare_word_or_a_run_is_a_repeat(source, text, repeats):
    shared = distinctive_traces(text) & traces_left_by(source)
    assert bool(shared) is repeats, shared
