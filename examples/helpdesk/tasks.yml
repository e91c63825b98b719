# A task to add to a project that has forms, here Rasa's helpdesk-assistant. See docs/tasks.md.
tasks:
  loaner:
    table: loaners.csv
    key: model
    search: [kind, system, office]
    answer: [desk]
    booking: {pickup: date}
    noun: loan device
    words: [borrow, loan, spare]
    examples:
      - can I borrow a laptop
      - I need a spare phone while mine is repaired
    columns:
      system: {phrase: "{value} {noun}"}
      office: {phrase: "{noun} in {value}"}
      pickup: {label: pick-up date}
