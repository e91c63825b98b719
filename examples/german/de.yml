# A German phrasebook. The articles suit a masculine noun, such as "Kurs".
glossary: false

say:
  offer: "{name} ist {reply_offer}.{reply_hint}"
  answer: "{reply_answer}"
  no_other: Mehr habe ich nicht, also bleibt es bei {name}.
  no_match: Leider ist {reply_wish} nicht im Angebot. {reply_alternatives}{reply_hint}
  ask_book: Soll ich das buchen?
  ask_details: "Mir fehlt noch: {reply_missing}.{reply_hint}"
  read_back: Das wäre {reply_booking}. Soll ich das so buchen?{reply_hint}
  booked: Gebucht. Ihre Nummer ist {reference}.
  refused: "Das ging leider nicht: {refusal} Was möchten Sie ändern?"
  booking_unknown: Ich weiß nicht, ob die Buchung geklappt hat. Soll ich es noch einmal versuchen?
  already_booked: Sie haben {reply_booking} gebucht, Nummer {reference}.{reply_hint}
  confirm_cancel: Sie haben {reply_booking} gebucht, Nummer {reference}. Soll ich das stornieren?
  booking_cancelled: "Storniert: {reply_booking}."
  booking_kept: Gut, Ihre Buchung bleibt bestehen.
  cancel_refused: "Das ließ sich nicht stornieren: {refusal}"
  cancel_unknown: Ich weiß nicht, ob das storniert wurde. Soll ich es noch einmal versuchen?
  carried: "Ich nehme wieder an: {reply_carried}."
  echo: Also {reply_doubt}.
  check: "Nur zur Sicherheit: {reply_doubt}?{reply_hint}"
  choose: Meinten Sie {reply_doubt}?{reply_hint}
  ask_change: Was möchten Sie ändern?{reply_hint}
  give_up: So kommen wir nicht weiter. Lassen wir das vorerst.
  resume: Wollen wir mit der Suche weitermachen?
  cancelled: Gut, ich breche die Suche ab.

  anything_else: Kann ich sonst noch helfen?
  which_task: Was suchen Sie? Vielleicht passt {offered}.
  not_understood: Das habe ich nicht verstanden. Können Sie es anders sagen?
  task_help: Sagen Sie zum Beispiel "{example}, bitte".
  all_done: In Ordnung. Fragen Sie gern wieder.
  unavailable: Ich kann gerade nicht nachsehen. Bitte sagen Sie es gleich noch einmal.
  default: Dabei kann ich leider nicht helfen.
  greet: Guten Tag! Darf es {offered} sein?
  thank: Gern geschehen.
  goodbye: Auf Wiedersehen!

  acknowledgements: [Gern., Gut., Verstanden.]
  back_to: Zurück zur Suche.
  comes_next: Zum Rest kommen wir gleich.
  cannot_book: Das kann ich leider nicht buchen.
  do_not_know: Das weiß ich leider nicht.
  cannot_rule_out: Ich kann nur nach dem suchen, was Sie möchten.
  not_caught: Das habe ich nicht verstanden.
  suggestion: Hier ist ein Vorschlag.
  another: Hier ist noch einer.
  one_match: Es gibt einen Treffer.
  matches: Es gibt {count} Treffer.
  known: Es gibt {count} Treffer.
  fits_too: "{name} passt auch dazu."
  not_booking: Gut, dann buche ich nicht.
  no_problem: Kein Problem.
  tell_later: Das sage ich Ihnen, sobald wir etwas gefunden haben.
  good: Gut.
  out_of_range: "{label}: bitte zwischen {low} und {high}."
  unusable: Das geht leider nicht als {label}.

  how_about_it: Wie klingt das?
  needed: Dafür brauche ich {labels}.
  may_cancel: Sie können auch "abbrechen" sagen.
  say_yes: Bitte sagen Sie ja, oder was ich ändern soll.
  example_time: Zum Beispiel "18:30".
  example_date: Zum Beispiel "3. Mai".
  choices: Möglich sind {choices}.
  may_amend: Sie können das ändern, stornieren oder neu buchen.
  cannot_change: Ändern kann ich das hier nicht, nur stornieren.
  cannot_cancel: Stornieren kann ich das hier nicht, nur ändern.
  cannot_amend: Ändern oder stornieren kann ich das hier nicht.

  one_alternative: Wäre {first} auch recht?
  two_alternatives: Wäre {first} oder {second} auch recht?
  no_alternative: Was möchten Sie stattdessen?
  missing: "{label}"
  missing_yes_no: ob Sie {label} brauchen
  called: "{thing} namens {name}"
  in_place_of: "{booking} statt der Buchung {reference}"
  unknown_cells: "Zu {name} fehlt mir die Angabe: {labels}"

  question: "{label}?"
  question_category: "{label}: Was hätten Sie gern?"
  question_bound: "{label}: Haben Sie eine Grenze?"
  question_count: Wie viele {label}?
  question_date: Welches Datum passt Ihnen?
  phrase: "{noun} mit {label} {amount}"
  phrase_count: "{noun} mit {amount}"
  phrase_span: "{noun} für {amount}"
  phrase_date: "{noun} am {value}"
  wish_bound: "{noun} mit {label} {bound} {amount}"
  wish_count: "{noun} mit {bound} {amount}"
  cell: "{label}: {amount}"
  cells: "{label}: {amount}"
  label_count: Anzahl {label}
  at_least: mindestens
  at_most: höchstens
  after: ab
  by: bis
  on_or_after: ab
  on_or_before: bis
  question_feature: Brauchen Sie {label}?
  phrase_feature: ["{noun} mit {label}", "{noun} ohne {label}"]
  cell_feature: ["{label}: ja", "{label}: nein"]
  question_quality: Soll es {label} sein?
  phrase_quality: ["{noun} ({label})", "{noun} (nicht {label})"]
  phrase_state: ["{noun} {label}", "{noun} nicht {label}"]
  cell_quality: ["{label}: ja", "{label}: nein"]

  and: und
  or: oder
  more: mehr
  a: ein {thing}
  plural: "{noun}e"
  date: "{weekday}, {day}. {month} {year}"
  weekdays: [Montag, Dienstag, Mittwoch, Donnerstag, Freitag, Samstag, Sonntag]
  months: [Januar, Februar, März, April, Mai, Juni, Juli, August, September, Oktober, November,
           Dezember]

# The English word that each of these counts as, for consent, negation, bounds, numbers and dates.
hear:
  "yes": [ja, jawohl, genau]
  "no": [nein, kein, keinen]
  not: [nicht]
  but: [aber]
  if: [wenn, falls]
  wait: [warte, moment]
  please: [bitte, gern, gerne]
  whatever: [egal]
  without: [ohne]
  under: [unter, höchstens, maximal]
  over: [über, mindestens]
  from: [ab]
  until: [bis]
  after: [nach]
  before: [vor]
  between: [zwischen]
  and: [und]
  in: [im]
  the: [der, die, das, dem, den]
  a: [ein, einen, einem]
  what: [was, welche]
  how: [wie]
  booking: [buchung]
  cancel: [stornieren, storniere]
  change: [ändern, ändere]
  again: [nochmal]
  cheaper: [billiger, günstiger]
  one: [eine]
  two: [zwei]
  three: [drei]
  four: [vier]
  five: [fünf]
  today: [heute]
  tomorrow: [morgen]
  monday: [montag]
  tuesday: [dienstag]
  wednesday: [mittwoch]
  thursday: [donnerstag]
  friday: [freitag]
  saturday: [samstag]
  sunday: [sonntag]
  january: [januar]
  february: [februar]
  march: [märz]
  may: [mai]
  june: [juni]
  july: [juli]
  october: [oktober]
  december: [dezember]

examples:
  task: ["{word}", "{thing}", "ich suche einen {word}", "gibt es {thing}", "ich möchte {thing}",
         "haben Sie {thing}", "{thing}, bitte", "zeigen Sie mir {words}"]
  openings: [ich suche einen, ich brauche einen, gibt es einen]
  task_with_booking: ["ich möchte einen {word} buchen"]
  value: ["{value}", "{phrase}", "{phrase} bitte", "lieber {value}", "nein, {value}"]
  bounds: ["unter {value}", "über {value}", "höchstens {value}", "zwischen {value} und {value}"]
  dates: [ab Mai, am 3. April, im März, nach dem 12. Juni]
  question: ["{column}", "{column}?", "was ist der {column}", "und {column}?", "{column} ist das",
             "was {column} das", "{column} ist der Kurs"]
  about_name: ["{name}", "erzählen Sie mir von {name}"]
  yes_no_question: ["ist das {column}", "gibt es das {column}"]
  inform: ["2", drei, für zwei Personen, wir sind vier, "{detail} ändern", Buchung ändern]
  request: [wo ist das, wann beginnt das, was kostet das, was gibt es, mehr dazu bitte]
  affirm: [ja, ja bitte, ja gern, ja genau, jawohl, genau, okay, gut, richtig, passt, einverstanden]
  deny: [nein, nein danke, lieber nicht, falsch, stimmt nicht, nicht buchen, noch nicht]
  dont_care: [egal, ist mir egal, das ist egal, ganz gleich, weiß nicht, "{searched} ist egal"]
  another: [etwas anderes, ein anderer, noch einer, gibt es andere, was gibt es noch, der nächste]
  book: [buchen, bitte buchen, das nehme ich, buchen Sie das, anmelden, für 2 Personen buchen]
  cancel: [abbrechen, stornieren, bitte stornieren, Buchung stornieren, vergessen Sie es, stopp]
  greet: [hallo, guten Tag, guten Morgen, guten Abend, servus]
  thank: [danke, vielen Dank, danke schön, besten Dank]
  goodbye: [tschüss, auf Wiedersehen, bis bald, das war alles]
