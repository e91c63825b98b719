import pytest


def test_a_train_while_the_taxi_asks_for_a_place_switches_and_fills_nothing(guide):
    chat = guide.chat("a taxi from Alder Lodge at 6pm")
    assert chat.actions == ["utter_taxi_request_destination"]
    chat.say("a train to Harrowfield")
    assert (chat.slot("active_task"), chat.slot("taxi_destination")) == ("train", None)
    assert chat.slot("train_destination") == "Harrowfield Airport"


@pytest.mark.parametrize("word", ["Harrowfield", "hospital", "museum", "hotel", "Italian", "train"])
def test_a_one_word_answer_never_switches(guide, word):
    chat = guide.chat("a taxi from Alder Lodge at 6pm", word)
    assert chat.slot("active_task") == "taxi"


@pytest.mark.parametrize("word", ["museum", "guesthouse", "Harrowfield", "hospital", "taxi"])
def test_nor_does_one_to_a_question_that_it_does_not_answer(guide, word):
    chat = guide.chat("a cheap Italian restaurant in the south", "book it for 4 at 7pm", word)
    assert chat.slot("active_task") == "restaurant"


def test_two_tasks_in_one_message_are_both_served(guide):
    chat = guide.chat("I want a cheap Italian restaurant in the south and a hotel in the north")
    assert "We'll come to the" in chat.reply
    assert (chat.slot("active_task"), chat.slot("restaurant_area")) == ("restaurant", "south")
    chat.say("book it for 4 on Friday at 7pm")
    chat.say("yes")
    assert chat.actions == ["utter_restaurant_booked", "utter_hotel_resume"]
    chat.say("yes")
    assert (chat.slot("active_task"), chat.slot("hotel_area")) == ("hotel", "north")


def test_after_a_detour_the_task_is_offered_again_with_its_values(guide):
    chat = guide.chat("a taxi from Alder Lodge at 6pm", "what's the phone number of the police?")
    assert chat.actions[-1] == "utter_taxi_resume"
    chat.say("yes")
    assert "from Alder Lodge to the station leaving at 18:00" in chat.say("the station")


@pytest.mark.parametrize("value", ["same area as the restaurant", "in the same area", "The Same"])
def test_another_nlus_reference_is_resolved(guide, value):
    chat = guide.chat("a cheap Italian restaurant in the south", f'/hotel{{"area": "{value}"}}')
    assert chat.slot("hotel_area") == "south"


def test_a_reference_to_nothing_is_asked_about(guide):
    chat = guide.chat('/hotel{"area": "same area as the restaurant"}')
    assert chat.slot("hotel_area") is None
    assert "utter_hotel_no_match" not in chat.actions


def test_a_user_who_presses_a_question_hears_what_it_takes_and_gets_no_guess(guide):
    chat = guide.chat("a train from Wexmoor to Stavely at 9am", "how long does it take?")
    assert chat.actions == ["utter_train_request_day"]
    assert "I need the day, starting point and destination for that." in chat.reply
    chat.say("Monday")
    assert "utter_train_answer" in chat.actions


def test_free_text_that_sounds_like_a_reference_stays_as_it_is(guide):
    chat = guide.chat('/taxi{"destination": "Same Day Cleaners"}')
    assert chat.slot("taxi_destination") == "Same Day Cleaners"
