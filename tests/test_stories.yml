version: "3.1"

# What `rasa test` checks the example against. None of these is among its training stories.
stories:
  - story: book a restaurant by name, and correct the day
    steps:
      - intent: book
        entities:
          - named_task: restaurant
          - name: Saffron Lantern
          - people: 2
          - day: Friday
          - time: "19:00"
      - action: utter_restaurant_offer
      - action: utter_restaurant_read_back
      - intent: deny
        entities:
          - day: Saturday
      - action: utter_restaurant_read_back
      - intent: affirm
      - action: utter_restaurant_booked

  - story: leave a taxi for the police, and come back
    steps:
      - intent: taxi
      - action: utter_taxi_ask_details
      - intent: police
        entities:
          - named_column: phone
      - action: utter_police_offer
      - action: utter_police_answer
      - action: utter_taxi_resume
      - intent: affirm
      - action: utter_taxi_ask_details
      - intent: cancel
      - action: utter_taxi_cancelled
      - action: utter_anything_else

  - story: an FAQ in the middle of a booking
    steps:
      - intent: taxi
      - action: utter_taxi_ask_details
      - intent: ask_payment
      - action: utter_payment
      - action: utter_taxi_ask_details
