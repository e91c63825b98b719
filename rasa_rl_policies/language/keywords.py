"""The English words and patterns that reading a message relies on, in their folded form."""

from __future__ import annotations

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


YES = _words("yes yeah yep yup sure")
NO = _words("no nope nah")
CONSENTS = YES | _words(
    "y ya ye yea yse ok okay k please go do correct right fine good great perfect book confirm"
)
RESERVATION = re.compile(
    r"\b(but|wait|change|wrong|if|unless|dont|never|no(?! problem)|(?<!why )not)\b"
    r"|^(how|what|whats|why|when|where|is|are|does|did|will|should|do i|can i|have you)\b"
)
WANTS_CHANGE = _words("change different another other wrong switch")
WANTS_CHEAPER = _words("cheaper pricey expensive")
A_BOOKING = _words("booking bookings reservation reservations appointment")
AMENDS = _words("change move amend modify reschedule update switch instead")
BOOKS_AGAIN = _words("another again also second new too extra")
NEGATIONS = _words("no not dont never")
# Everyday words that, as a table's values, are seldom said for another reason.
DESCRIBES_THINGS = _words(
    "afternoon big car children easy evening family fast fresh fun healthy home hot house kids "
    "local morning new old quiet short small travel weekend work"
)
ORDINALS = (_words("first former"), _words("second latter last"))
CANCELS = re.compile(r"^((ok|actually|please|no|just|can you|i want to) )*(cancel|forget)\b")
WANTS_MORE = _words("more details information info about everything")
OPENS_A_QUESTION = _words("what whats which where wheres when how is does has")
CONTRASTS = _words("instead not proper rather")

INDIFFERENT = re.compile(
    r"\b((dont|do not|doesnt|does not) (really )?(mind|care|matter)|"
    r"(no|have (a|any)) (particular )?preference|"
    r"not (fussed|bothered|important)|whatever|whichever|(?<!is there )anywhere)\b"
)
NEGATION = re.compile(
    r"\b(not|(dont|do not|wont) (want|like|need|fancy)|(doesnt|does not) (need|have to|require)|"
    r"no need for|without|except|anything but|instead of|rather than|other than|hate|too)"
    r"( (a|an|the|in|on|at|for|any|too|to|be|have|include|offer))*$"
)
FLAG_NEGATION = re.compile(r"\b(no|dont need .*or)$")
ASKS_ABOUT_OFFER = re.compile(r"^(\w+ )?(is|does|has|are|do) (it|that|this|they|the)\b")
ASKS_FOR_FLAG = re.compile(r"\b(is there|any|what about|how about)$")

# Around free text, such as a taxi's destination.
FILLERS = (
    YES | NO | _words("ok okay um er well actually its it is just please thanks at from to by")
)
OPENS_A_SENTENCE = _words("i id im we can could pick take")
TAKES_AN_INFINITIVE = _words("want like need have love trying how able wish hoping looking")
OPENS_A_PLACE = _words("the my our a home work here town")
ENDS_A_PLACE = _words(
    "at by before after on for please pls and around about instead not today tonight tomorrow "
    "leaving leave arriving arrive i thanks now then so"
)

NATIONALITY = re.compile(r"\w{3,}(an|ese|ish)|greek|thai|french|dutch|swiss|welsh")
BEFORE_ITS_VALUE = _words("of is")  # "a rating of 4"
COMPASS = re.compile(r"(north|south|east|west)(ern)?")
# "Leave the hotel by nine" is no time to arrive by.
LEAVING_BY = re.compile(r"\b(leave|leaving)( (?!to |for |and |that |arriv|get |be )\w+){1,4} by$")
DURATIONS = _words("min mins minute minutes hour hours")
BEFORE_A_TIME = _words("at around about")
WEEK = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DAYS_AHEAD = {"today": 0, "tonight": 0, "tomorrow": 1}
