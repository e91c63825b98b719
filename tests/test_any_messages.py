"""No sequence of messages silences the bot, loops it, or books without a read-back."""

import logging
from datetime import date

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from rasa_rl_policies.language.spotter import Spotter

OPENINGS = [
    "hi",
    "book Saffron Lantern for 2 on Friday at 7pm",
    "taxi from Alder Lodge to the station at 9",
    "a train from Wexmoor to Stavely on Monday after 9 for 2 people",
    "a cheap hotel",
]
PHRASES = [
    *OPENINGS,
    *[
        "yes",
        "yes",
        "yes",
        "no",
        "ok",
        "book it",
        "another",
        "any",
        "cancel",
        "thanks",
        "bye",
        "will it rain?",
        "phone?",
        "restaurant",
    ],
    *[
        "north",
        "Thai",
        "Welsh food",
        "4",
        "0",
        "7pm",
        "Sunday",
        "3 nights",
        "museum",
        "police",
        "hospital",
        "the day",
        "later",
    ],
    *[
        "not cheap",
        "to Paris",
        "?",
        "{x}",
        "0[",
        "/back",
        "/affirm",
        "/inform",
        "/nlu_fallback",
        "/no_such_intent",
    ],
    '/inform{"people": "many", "day": "Someday", "time": null, "food": ["Thai", 3]}',
    '/request{"named_column": "nothing", "named_task": "nothing"}',
    "word " * 400,
]
message = st.sampled_from(PHRASES) | st.text(min_size=1, max_size=12).filter(str.strip)
runs = st.lists(st.tuples(message, st.sampled_from([1, 1, 1, 1, 5])), min_size=4, max_size=10)
MOST_REPEATS = 3


def is_question(action):
    return any(
        part in action for part in ("_request_", "_ask_", "_read_back", "_no_match", "_resume")
    )


@settings(max_examples=60, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(opening=st.sampled_from(OPENINGS), runs=runs)
def test_any_messages(guide, caplog, opening, runs):
    chat = guide.chat(opening)
    for text, times in runs:
        endings = []
        for _ in range(times):
            before, booked_before = chat.actions, len(bookings(chat))
            chat.say(text)
            if text == "/back":  # Rasa's own action, which says nothing
                chat.actions = standing_actions(chat)
                continue
            assert chat.reply.strip()
            assert "{reply_" not in chat.reply
            assert "None" not in chat.reply
            if len(bookings(chat)) > booked_before:
                assert before[-1].endswith("_read_back")
            if chat.actions == ["action_default_fallback"]:  # which takes the message back
                chat.actions = before
            else:
                endings.append(chat.actions[-1])
        for start in range(len(endings) - MOST_REPEATS):
            window = endings[start : start + MOST_REPEATS + 1]
            assert not (is_question(window[0]) and len(set(window)) == 1)
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]


def bookings(chat):
    return [
        e
        for e in chat.events
        if e.type_name == "action"
        and e.action_name.endswith("_booked")
        and "already" not in e.action_name
    ]


def standing_actions(chat):
    actions = [e.action_name for e in chat.tracker.applied_events() if e.type_name == "action"]
    return [action for action in actions if action != "action_listen"] or ["nothing"]


def test_the_spotter_reads_any_text(town):
    spotter = Spotter(town)
    words = st.sampled_from(
        [
            "to",
            "from",
            "the",
            "at",
            "by",
            "half",
            "past",
            "7",
            "7:30",
            "pm",
            "for",
            "any",
            "not",
            "£",
            ",",
            "Stavely",
            "é",
        ]
    )

    @settings(max_examples=500)
    @given(st.text() | st.lists(words).map(" ".join))
    def check(text):
        for mention in spotter.spot(text, date(2030, 1, 1)):
            assert 0 <= mention.start < mention.end <= len(text)
            assert mention.as_entity()["entity"]

    check()
