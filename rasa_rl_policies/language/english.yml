# All that the bot says by itself. A phrasebook's `say` replaces any entry, and may use the
# placeholders that the entry has here. A response may be a list of variants.

# Responses of each task, named utter_<task>_<entry>. Placeholders like {reply_offer} are slots.
offer: "{name} is {reply_offer}.{reply_hint}"
answer: "{reply_answer}"
no_other: I have nothing else that fits, so {name} is still my suggestion.
no_match: Sorry, I can't find {reply_wish}. {reply_alternatives}{reply_hint}
ask_book: ["Would you like me to book it?", "Shall I book it for you?"]
ask_details: Could you tell me {reply_missing}?{reply_hint}
read_back: That's {reply_booking}. Shall I go ahead and book it?{reply_hint}
booked: You're booked. Your reference is {reference}.
refused: "Sorry, that couldn't be booked: {refusal} What would you like to change?"
booking_unknown: I couldn't find out whether that was booked. Shall I try again?
already_booked: You have {reply_booking}, with reference {reference}.{reply_hint}
confirm_cancel: You have {reply_booking}, with reference {reference}. Shall I cancel it?
booking_cancelled: I've cancelled {reply_booking}.
booking_kept: OK, your booking stays as it is.
cancel_refused: "Sorry, that couldn't be cancelled: {refusal}"
cancel_unknown: I couldn't find out whether that was cancelled. Shall I try again?
carried: As before, I'm assuming {reply_carried}.
echo: OK, {reply_doubt}.
check: "Just to check: {reply_doubt}?{reply_hint}"
choose: Sorry, was that {reply_doubt}?{reply_hint}
ask_change: What would you like to change?{reply_hint}
give_up: We don't seem to be getting anywhere, so I'll leave the {task} for now.
resume: Shall we go back to the {task}?
cancelled: OK, I've dropped the {task}.

# Responses of no task, named utter_<entry>.
anything_else: ["Is there anything else I can help with?", "Anything else?"]
which_task: What are you looking for? I can find you {offered}.
not_understood: Sorry, I didn't understand that. Could you put it another way?
task_help: I can find you {offered}. Try "I need {example}".
all_done: All right. Just ask if you need anything.
unavailable: Sorry, I can't look that up just now. Please say it again in a moment.
default: Sorry, I can't help with that.
greet: Hello! I can find you {offered}.
thank: You're welcome.
goodbye: Goodbye!

# {reply_lead}, which opens a reply.
acknowledgements: [Sure., OK., Got it., Right.]
back_to: Back to the {task}.
comes_next: We'll come to the {task} next.
cannot_book: I'm afraid I can't book that.
do_not_know: I'm afraid I don't know that.
cannot_rule_out: I can only search by what you do want.
not_caught: Sorry, I didn't catch that.
suggestion: Here's a suggestion.
another: Here's another.
one_match: There's one match.
matches: I found {count} matches.
known: I know {count} {things}.
fits_too: "{name} fits that too."
not_booking: No problem, I won't book it.
no_problem: No problem.
tell_later: I'll tell you as soon as we've picked one.
good: Good.
out_of_range: Sorry, the {label} has to be between {low} and {high}.
unusable: Sorry, I can't use that as the {label}.

# {reply_hint}, which ends one.
how_about_it: How does that sound?
needed: I need the {labels} for that.
may_cancel: You can also say "cancel".
say_yes: Please say yes, or tell me what to change.
example_time: For example, "6:30 pm".
example_date: For example, "next Friday" or "3 May".
choices: You could say {choices}.
may_amend: You can change or cancel it, or make a new booking.
cannot_change: I can't change that here, but I can cancel it or make a new booking.
cannot_cancel: I can't cancel that here, but I can change it or make a new booking.
cannot_amend: I can't change or cancel that here, but I can make a new booking.

# The other phrases.
one_alternative: I do have {first}. Would that do?
two_alternatives: I do have {first}, or {second}. Would either do?
no_alternative: What would you like instead?
missing: the {label}
missing_yes_no: whether you need {label}
called: "{thing} called {name}"
in_place_of: "{booking}, in place of booking {reference}"
unknown_cells: I'm afraid I don't have the {labels} for {name}

# For a column that has no wording of its own.
question: What is the {label}?
question_category: Which {label} would you like?
question_bound: Do you have a limit on the {label}?
question_count: How many {label}?
question_date: Which date would suit you?
phrase: "{noun} with {label} {amount}"
phrase_count: "{noun} with {amount}"
phrase_span: "{noun} for {amount}"
phrase_date: "{noun} on {value}"
wish_bound: "{noun} with {label} {bound} {amount}"
wish_count: "{noun} with {bound} {amount}"
cell: the {label} is {amount}
cells: the {label} are {amount}
label_count: number of {label}
at_least: at least
at_most: at most
after: after
by: by
on_or_after: on or after
on_or_before: on or before
# A yes-or-no column names a feature, like "parking", or a quality, like "waterproof".
question_feature: Do you need {label}?
phrase_feature: ["{noun} with {label}", "{noun} without {label}"]
cell_feature: ["it has {label}", "it has no {label}"]
question_quality: Should it be {label}?
phrase_quality: ["{label} {noun}", "non-{label} {noun}"]
phrase_state: ["{noun} {label}", "{noun} not {label}"]
cell_quality: ["it is {label}", "it is not {label}"]

# Grammar. {article} and {plural} follow English rules, and `plural` may use {noun} instead.
and: and
or: or
more: more
a: "{article} {thing}"
plural: "{plural}"
date: "{weekday} {day} {month} {year}"
weekdays: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]
months: [January, February, March, April, May, June, July, August, September, October, November,
         December]
