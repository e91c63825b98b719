version: "3.1"

# After any of these in the middle of a task, the policy asks its question again.
rules:
  - rule: greet
    steps:
      - intent: greet
      - action: utter_greet
      - action: utter_abilities

  - rule: accept thanks
    steps:
      - intent: thank
      - action: utter_welcome

  - rule: say goodbye
    steps:
      - intent: goodbye
      - action: utter_goodbye

  - rule: say what the guide can do
    steps:
      - intent: ask_abilities
      - action: utter_abilities

  - rule: admit to being a bot
    steps:
      - intent: ask_if_bot
      - action: utter_i_am_a_bot

  - rule: describe the town
    steps:
      - intent: ask_about_town
      - action: utter_about_town

  - rule: talk about the weather
    steps:
      - intent: ask_weather
      - action: utter_weather

  - rule: explain payment
    steps:
      - intent: ask_payment
      - action: utter_payment

  - rule: decline other topics
    steps:
      - intent: off_topic
      - action: utter_off_topic
