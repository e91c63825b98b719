"""Books the example's restaurants into an SQL database, with limited seats.

Run `rasa run actions --actions example_bot.actions`, and see the restaurant in tasks.yml.
"""

from __future__ import annotations

import os
from functools import cache
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

from example_bot.diary import Diary, Refusal, Table


@cache
def diary() -> Diary:
    url = os.environ.get("BOOKINGS_URL", "sqlite:///bookings.db")
    return Diary(url, seats=int(os.environ.get("SEATS_PER_SITTING", "20")))


class SaveTable(Action):
    """Makes a booking, or changes the one whose reference is in `restaurant_amends`."""

    def name(self) -> str:
        return "action_save_table"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any) -> list[Any]:
        name, day, time, people, booking_id, amends = (
            tracker.get_slot(f"restaurant_{slot}")
            for slot in ("name", "day", "time", "people", "booking_id", "amends")
        )
        try:
            table = Table(name, day, time, int(people))
            reference = diary().save(tracker.sender_id, booking_id, table, amends)
        except Refusal as refusal:
            return [SlotSet("restaurant_refusal", str(refusal))]
        return [SlotSet("restaurant_reference", reference)]


class CancelTable(Action):
    def name(self) -> str:
        return "action_cancel_table"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any) -> list[Any]:
        reference = tracker.get_slot("restaurant_amends")
        try:
            diary().cancel(tracker.sender_id, reference)
        except Refusal as refusal:
            return [SlotSet("restaurant_refusal", str(refusal))]
        return [SlotSet("restaurant_reference", reference)]
