"""Values as numbers, so that a batch of beliefs is one array.

A category or free text is its position in a list, a time is minutes after midnight, a date
is its ordinal and a number is itself. Three marks stand outside the finite range.
"""

from __future__ import annotations

import math
import re
import unicodedata
from datetime import date
from enum import Enum

UNSET = -math.inf
ANY = math.inf
TAKEN_BACK = math.nan  # only in a user's acts: "change the day", with no new day

ANY_TEXT = "any"
MINUTES_PER_DAY = 24 * 60

_NUMBER = re.compile(
    r"[£$€¥₹]? ?(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:[eE][+-]\d\d)?) ?[^\d,.]*"
)
_CLOCK = re.compile(r"(\d{1,2})(?:[:.]([0-5]\d)(?::00)?)? ?(?:([ap])\.?m\.?)?", re.IGNORECASE)
_MAX_DIGITS = 15  # what a float holds exactly


class Kind(Enum):
    CATEGORY = "category"
    NUMBER = "number"
    TIME = "time"
    DATE = "date"
    TEXT = "text"


def fold(text: str) -> str:
    """The form in which two spellings of a value are compared."""
    if text.isascii():
        return " ".join(text.lower().split())
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join("".join(c for c in letters if not unicodedata.combining(c)).split())


def identifier(heading: str) -> str:
    """A heading as it appears in slot, entity and response names."""
    return re.sub(r"\W+", "_", heading.strip().lower()).strip("_")


def parse_number(text: str) -> float | None:
    """Read '4', '£1,299' or '23.60 pounds'."""
    found = _NUMBER.fullmatch(text.strip())
    if not found or len(found[1]) > _MAX_DIGITS:
        return None
    return float(found[1].replace(",", ""))


def parse_time(text: str) -> float | None:
    """Read '19:30', '7.30 pm' or '7pm'. Timetables may run past 24:00."""
    found = _CLOCK.fullmatch(text.strip())
    if not found or not (found[2] or found[3]):
        return None
    hour = int(found[1])
    if hour > (12 if found[3] else 29):
        return None
    if found[3]:
        hour = hour % 12 + (12 if found[3].lower() == "p" else 0)
    return 60.0 * hour + int(found[2] or 0)


def parse_date(text: str) -> float | None:
    """Read '2027-03-25'."""
    try:
        return float(date.fromisoformat(text.strip()).toordinal())
    except ValueError:
        return None


def format_date(ordinal: float) -> str:
    return date.fromordinal(int(ordinal)).isoformat()


def format_time(minutes: float) -> str:
    return "{:02d}:{:02d}".format(*divmod(int(minutes), 60))


def format_number(number: float) -> str:
    return f"{number:.{_MAX_DIGITS}g}"
