version: "3.1"

# The policy follows these, and works out everything else by practice.
stories:
  - story: find and book a restaurant
    steps:
      - intent: restaurant
        entities:
          - food: Italian
          - area: south
          - pricerange: cheap
      - action: utter_restaurant_offer
      - action: utter_restaurant_ask_book
      - intent: affirm
      - action: utter_restaurant_ask_details
      - intent: inform
        entities:
          - people: 4
          - day: Friday
          - time: "19:30"
      - action: utter_restaurant_read_back
      - intent: affirm
      - action: utter_restaurant_booked

  - story: nothing matches, so the guest changes a wish
    steps:
      - intent: hotel
        entities:
          - stars: 5
          - pricerange: cheap
      - action: utter_hotel_no_match
      - intent: inform
        entities:
          - pricerange: expensive
      - action: utter_hotel_offer
      - action: utter_hotel_ask_book
      - intent: request
        entities:
          - named_column: phone
      - action: utter_hotel_answer
      - action: utter_hotel_ask_book

  - story: ask where a train goes before anything else
    steps:
      - intent: train
      - action: utter_train_request_destination

  - story: ask what kind of place before where
    steps:
      - intent: attraction
      - action: utter_attraction_request_type

  - story: correct a detail at the read-back
    steps:
      - intent: taxi
        entities:
          - departure: Alder Lodge
          - destination: Saffron Lantern
      - action: utter_taxi_request_leave_at
      - intent: inform
        entities:
          - leave_at: "19:00"
      - action: utter_taxi_read_back
      - intent: deny
      - action: utter_taxi_ask_change
      - intent: inform
        entities:
          - leave_at: "18:45"
      - action: utter_taxi_read_back
      - intent: affirm
      - action: utter_taxi_booked
