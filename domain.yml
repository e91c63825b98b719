version: "3.1"

# Only the guide's own small talk is here. TaskImporter adds all that the tasks need.
intents:
  - greet
  - thank
  - goodbye
  - ask_abilities
  - ask_if_bot
  - ask_about_town
  - ask_weather
  - ask_payment
  - off_topic

responses:
  utter_greet:
    - text: Hello, and welcome to Wexmoor!
  utter_abilities:
    - text: >-
        I can find you a restaurant, a place to stay or something to see, book trains and taxis,
        and put you in touch with the hospital or the police.
  utter_welcome:
    - text: You're welcome.
    - text: My pleasure.
  utter_goodbye:
    - text: Goodbye, and enjoy Wexmoor!
  utter_i_am_a_bot:
    - text: I'm a bot. I learned to guide visitors by practising on simulated ones.
  utter_about_town:
    - text: Wexmoor is a market town on the river Wex, known for its minster. It's also made up.
  utter_weather:
    - text: I have no forecast, but locals never go out without an umbrella.
  utter_payment:
    - text: Booking is free, and you pay on the day, by card or in cash.
  utter_off_topic:
    - text: Sorry, that's beyond me. I only know my way around Wexmoor.

  # A response written here replaces the generated one of the same name.
  utter_hospital_offer:
    - text: "{reply_lead}{hospital_department} is at Wexmoor Infirmary, {hospital_address}."
  utter_police_offer:
    - text: "{reply_lead}You want {police_name}. In an emergency, call 999."

session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: true
