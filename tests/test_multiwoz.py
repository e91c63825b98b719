import pytest

from benchmarks.multiwoz import session
from tests.projects import PUBLIC_DATA

DATA = PUBLIC_DATA / "multiwoz"
pytestmark = pytest.mark.skipif(not DATA.exists(), reason="MultiWOZ is not in ../shared")


@pytest.fixture(scope="module")
def trained():
    return session(DATA, "handcrafted")


@pytest.fixture
def say(trained):
    trained.reset()

    def say(intent, domain, **values):
        reply = trained.respond([[intent, domain, *pair] for pair in values.items()])
        return [" ".join(act) for act in reply]

    return say


def test_finds_answers_and_books_one_row(say):
    assert say("Inform", "Restaurant", none="none", Food="welsh") == [
        "NoOffer Restaurant none none"
    ]
    offer = say("Inform", "Restaurant", Food="international", Area="east")
    assert offer[0] == "Inform Restaurant Name the missing sock"
    assert say("Request", "Restaurant", Phone="?") == ["Inform Restaurant Phone 01223812660"]
    assert say("Inform", "Restaurant", People="2", Day="monday") == ["Request Booking Time ?"]
    assert say("Inform", "Restaurant", Time="12:15") == ["Book Booking Ref 00000001"]
    assert say("bye", "general", none="none") == ["bye general none none"]


def test_a_reference_is_resolved_and_shown_before_anything_else(say):
    say("Inform", "Hotel", Name="acorn guest house")
    reply = say("Inform", "Attraction", Type="park", Area="same area as the hotel")
    assert reply[:2] == [
        "Inform Attraction Area north",
        "Inform Attraction Name milton country park",
    ]


def test_a_hidden_day_is_asked_for_with_the_rest(say):
    wishes = {"Depart": "cambridge", "Dest": "london kings cross", "Leave": "04:00"}
    assert say("Inform", "Train", **wishes) == ["Request Train Day ?"]
    assert say("Request", "Train", Id="?")[:2] == ["Request Train Day ?", "Request Train Depart ?"]
    assert say("Inform", "Train", Day="monday")[0] == "Inform Train Id TR7075"
    assert say("Inform", "Train", People="3") == ["OfferBooked Train Ref 00000000"]


def test_an_empty_cell_is_unknown_and_a_reset_forgets(say, trained):
    say("Inform", "Attraction", Name="adc theatre")
    assert say("Request", "Attraction", Fee="?") == ["Inform Attraction Fee unknown"]
    trained.reset()
    assert say("Inform", "Attraction", Type="park")[0] != "Inform Attraction Name adc theatre"
    assert trained.respond([]) == [["reqmore", "general", "none", "none"]]
