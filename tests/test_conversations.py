"""Plain English through the trained example."""

import pytest

AT_READ_BACK = ["book a table at Saffron Lantern for 4 people on Friday at 7"]


def row_of(town, task, name):
    task = town.tasks[town.index[task]]
    return task.table.fetch(task.cells[task.spec.key].index(name))


@pytest.mark.parametrize(
    ("messages", "slots"),
    [
        (["cheap italain food in the south"], {"restaurant_food": "Italian"}),
        (["I fancy a curry, somewhere central"], {"restaurant_area": "centre"}),
        (["a restaurant, not Indian but Thai"], {"restaurant_food": "Thai"}),
        (["restaurant", "I don't mind"], {"active_task": "restaurant"}),
        (["a 4-star guest house with wifi"], {"hotel_stars": "4", "hotel_internet": "yes"}),
        (
            ["a room at Alder Lodge for two, 3 nights from tues"],
            {"hotel_people": "2", "hotel_stay": "3", "hotel_day": "Tuesday"},
        ),
        (
            ["Stavely to Wexmoor on monday, arriving by 10am"],
            {"train_departure": "Stavely", "train_destination": "Wexmoor"},
        ),
        (
            ["a cab from 12 Elm Road to fosil hall at half past six"],
            {
                "taxi_departure": "12 Elm Road",
                "taxi_destination": "Fossil Hall",
                "taxi_leave_at": "18:30",
            },
        ),
        (["taxi to the airport", "hotel"], {"active_task": "taxi", "taxi_departure": "hotel"}),
        (["taxi to my flat", "I need a train to Stavely"], {"taxi_destination": "my flat"}),
        (["taxi from the hotel to the hospital"], {"active_task": "taxi"}),
        (["Do you have any Ethiopian restaurants?"], {"restaurant_food": "Ethiopian"}),
        (["a train from Wexmoor to Paris"], {"train_destination": "Paris"}),
        (["a hotel", "a restaurant near the hotel"], {"active_task": "restaurant"}),
        (["Saffron Lantern", "that's too pricey"], {"restaurant_pricerange": "cheap"}),
        (["expensive Greek food", "the first one"], {"restaurant_food": "Greek"}),
        (["taxi", "Hallam college"], {"active_task": "taxi", "taxi_departure": "Hallam College"}),
        (["a cheap hotel", "cancel the hotel"], {"active_task": None, "hotel_pricerange": None}),
        (["Kitsune", "does it have parking?"], {"active_task": "restaurant"}),
        (["Kitsune", "is it open on Monday?"], {"restaurant_day": None}),
        (["Kitsune", "no thai"], {"restaurant_food": "Thai"}),
        (["a museum near Stavely"], {"active_task": "attraction"}),
        (["a train that arrives in Stavely by 9am"], {"train_destination": "Stavely"}),
        (["a train, my destination is Stavely on monday"], {"train_destination": "Stavely"}),
        (["a cab, I must leave the office by 17:00"], {"taxi_leave_at": "17:00"}),
        (["somewhere to stay, a hotel please"], {"hotel_type": "hotel"}),
        (["a guesthouse with a rating of 3"], {"hotel_stars": "3"}),
        (["a restaurant serving fondue in the east"], {"restaurant_food": "fondue"}),
        (["north Indian food in the centre"], {"restaurant_area": "centre"}),
        (["Thai food, is there anywhere in the centre?"], {"restaurant_area": "centre"}),
        (["taxi from home to work", "in 10 minutes"], {"taxi_leave_at": None}),
        ([*AT_READ_BACK, "make it 8"], {"restaurant_people": "4", "restaurant_time": "19:00"}),
        (["Kitsune", "that one"], {"restaurant_people": None}),
        (["Kitsune", "book it", "just one"], {"restaurant_people": "1"}),
        (["taxi", "19:00", "19:30"], {"taxi_leave_at": "19:30", "taxi_arrive_by": None}),
        (["taxi", '/inform{"food": "Thai"}'], {"active_task": "restaurant"}),
        (["I need the hospital", "a&e"], {"hospital_department": "Accident and Emergency"}),
        ([*AT_READ_BACK, "no", "the time", "8"], {"restaurant_time": "20:00"}),
        ([*AT_READ_BACK, "make it 50 people"], {"restaurant_people": "4"}),
    ],
)
def test_what_users_say_reaches_the_slots(guide, messages, slots):
    chat = guide.chat(*messages)
    assert {name: chat.slot(name) for name in slots} == slots


def test_answers_are_true_of_the_row_on_offer(guide, town):
    chat = guide.chat("a cheap Italian restaurant in the south")
    first = chat.slot("restaurant_name")
    chat.say("something else")
    row = row_of(town, "restaurant", chat.slot("restaurant_name"))
    assert row["name"] != first
    assert (row["food"], row["area"], row["pricerange"]) == ("Italian", "south", "cheap")
    reply = chat.say("what's the phone number and the postcode?")
    assert row["phone"] in reply
    assert row["postcode"] in reply


def test_a_question_about_a_value_does_not_change_the_search(guide):
    chat = guide.chat("tell me about Saffron Lantern")
    assert "It's expensive" in chat.say("is it cheap?")
    assert chat.slot("restaurant_name") == "Saffron Lantern"


def test_a_question_after_what_would_you_change_is_answered(guide):
    chat = guide.chat("cheap Italian food in the south", "book it for 2 on Friday at 7pm", "no")
    assert "It serves Italian food" in chat.say("what kind of food do they serve?")


def test_no_match_says_what_would_and_yes_takes_it(guide):
    chat = guide.chat("a cheap 5 star hotel in the centre")
    assert chat.actions == ["utter_hotel_no_match"]
    assert "I do have" in chat.reply
    chat.say("yes")
    assert "utter_hotel_no_match" not in chat.actions
    assert (chat.slot("hotel_stars"), chat.slot("hotel_pricerange")) != ("5", "cheap")


def test_a_later_train(guide):
    chat = guide.chat("train from Wexmoor to Kingsholt on Monday after 9am")
    assert chat.slot("train_leave_at") == "09:29"
    chat.say("anything later?")
    assert chat.slot("train_leave_at") == "10:29"


def test_a_booking_is_read_back_made_once_and_recorded(guide):
    chat = guide.chat(*AT_READ_BACK)
    assert "Saffron Lantern for 4 people on Friday at 19:00" in chat.reply
    assert chat.slot("restaurant_reference") is None
    assert chat.slot("restaurant_booking_key")
    reply = chat.say("yes")
    assert chat.slot("restaurant_reference") in reply
    for message in ("yes", "book it"):
        chat.say(message)
    assert chat.actions == ["utter_restaurant_already_booked"]
    stored = [e.metadata.get("rasa_rl_policies") for e in chat.events if e.type_name == "action"]
    (booking,) = [entry["booking"] for entry in stored if entry and "booking" in entry]
    assert booking["reference"] == chat.slot("restaurant_reference")
    assert booking["slots"]["restaurant_people"] == "4"


@pytest.mark.parametrize(
    "answer",
    [
        "no",
        "yes but on Saturday",
        "yes, but wait",
        "yes, is it on Saturday?",
        "ok what's the address?",
        "yes for 50 people",
        "don't book it",
        "not sure",
        "asdfgh",
        "is that right?",
        "how do I book it?",
        "/affirm@0.4",
    ],
)
def test_anything_short_of_a_plain_yes_books_nothing(guide, answer):
    assert guide.chat(*AT_READ_BACK, answer).slot("restaurant_reference") is None


@pytest.mark.parametrize("answer", ["y", "ok", "Yes please!", "sure", "go ahead", "book it", "yse"])
def test_a_plain_yes_books(guide, answer):
    assert guide.chat(*AT_READ_BACK, answer).slot("restaurant_reference")


def test_after_an_faq_the_question_comes_again(guide):
    chat = guide.chat(*AT_READ_BACK, "can I pay by card?")
    assert chat.actions == ["utter_payment", "utter_restaurant_read_back"]
    assert guide.chat(*AT_READ_BACK, "bye").actions == ["utter_goodbye"]


def test_a_yes_after_a_goodbye_is_not_for_the_read_back(guide):
    assert guide.chat(*AT_READ_BACK, "bye", "yes").slot("restaurant_reference") is None


def test_an_unfinished_task_is_offered_again_with_its_values(guide):
    chat = guide.chat(*AT_READ_BACK, "where is the police station?")
    assert chat.actions[-1] == "utter_restaurant_resume"
    assert "for 4 people on Friday at 19:00" in chat.say("yes")
    assert chat.slot("restaurant_reference") is None


def test_cancelling_forgets_the_task(guide):
    chat = guide.chat(*AT_READ_BACK, "never mind")
    assert chat.actions[0] == "utter_restaurant_cancelled"
    assert chat.slot("restaurant_people") is None
    assert chat.slot("active_task") is None


def test_going_back_and_restarting_undo_our_state(guide):
    chat = guide.chat(*AT_READ_BACK, "make it Sunday", "/back", "yes")
    assert chat.slot("restaurant_day") == "Friday"
    assert guide.chat(*AT_READ_BACK, "/restart", "yes").slot("restaurant_reference") is None
    assert guide.chat(*AT_READ_BACK, "/session_start", "yes").slot("restaurant_reference") is None


def test_a_users_text_stays_text(guide):
    chat = guide.chat("taxi", "a {reply_lead} 0[x] b", "to Alder Lodge at 5pm")
    assert "from a {reply_lead} 0 [x] b to Alder Lodge" in chat.reply
