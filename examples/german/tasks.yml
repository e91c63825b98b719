# An invented evening school, in German. de.yml has all that is not particular to the table.
wording: de.yml
tasks:
  kurs:
    table: kurse.csv
    key: titel
    search: [fach, stufe, preis, beginn, online]
    mention: [fach, stufe, preis]
    answer: [raum]
    booking: {personen: number}
    noun: Kurs
    words: [Kurse, Unterricht]
    columns:
      titel: {label: Titel}
      fach: {label: Fach, question: "Was möchten Sie lernen?", phrase: "{value}-{noun}"}
      stufe:
        label: Stufe
        question: Für Anfänger oder für Fortgeschrittene?
        phrase: "{noun} für {value}"
      preis:
        compare: at_most
        label: Preis
        words: [kostet, wie teuer]
        units: [Euro]
        question: Was darf er höchstens kosten?
        phrase: "{noun} zu {amount}"
      beginn:
        compare: at_least
        label: Beginn
        words: [wann, beginnt]
        question: Ab wann haben Sie Zeit?
      online: {type: yes_no, phrase: "{noun} {value}", spoken: {yes: im Netz, no: vor Ort}}
      raum: {label: Raum, words: [wo]}
      personen:
        label: Personenzahl
        units: [Person, Personen]
        cues: [für]
        question: Für wie viele Personen?
        phrase: "{noun} für {amount}"
