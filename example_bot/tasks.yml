# A guide to Wexmoor, an invented town. docs/tasks.md explains each key.
# Common columns (area, phone, day, people...) come with English wording; `columns` adds to it.
tasks:
  restaurant:
    table: ../data/tables/restaurants.csv
    key: name
    search: [area, food, pricerange]
    answer: [address, phone, postcode]
    booking:
      people: number
      day: &week [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]
      time: time
    books: a table at {name}
    # To book into SQL through actions.py, uncomment these.
    # action: action_save_table
    # change_action: action_save_table
    # cancel_action: action_cancel_table
    words: [place to eat, somewhere to eat, something to eat, eat, food, dine,
            dinner, lunch, hungry, table]
    examples:
      - I'm hungry
      - where can we have dinner
      - book a table for tonight
    columns:
      food:
        synonyms:
          Indian: [curry]
          Italian: [pizza, pasta]
          Japanese: [sushi]
          Spanish: [tapas]
          American: [burger]
          British: [English]
          seafood: [fish]
          vegetarian: [veggie]
      people: {between: [1, 20]}
      time: {between: ["11:00", "22:30"]}

  hotel:
    table: ../data/tables/hotels.csv
    key: name
    search: [area, type, stars, pricerange, parking, internet]
    mention: [area, type, stars, pricerange]
    answer: [address, phone, postcode]
    booking:
      people: number
      day: *week
      stay: number
    noun: place to stay
    books: a room at {name}
    words: [somewhere to stay, somewhere to sleep, accommodation, lodging, room]
    examples:
      - where can I sleep tonight
      - we need a bed for the night
    columns:
      type:
        question: Would you prefer a hotel or a guesthouse?
        synonyms:
          guesthouse: [guest house, bed and breakfast, b&b, bnb]
      people: {between: [1, 12]}
      day:
        label: arrival day
        question: Which day will you arrive?
        phrase: "{noun} from {value}"
      stay: {between: [1, 28]}

  attraction:
    table: ../data/tables/attractions.csv
    key: name
    search: [type, area]
    answer: [address, phone, postcode, entrance_fee, opening_hours]
    noun: place to visit
    words: [something to do, things to do, something to see, things to see, sightseeing, sights]
    examples:
      - what is there to see
      - what can we do in town
      - anything worth visiting
      - what's on in town
      - what's going on today
      - where should we go
    columns:
      type:
        question: What would you like to visit? There are museums, parks, colleges and more.
        synonyms:
          gallery: [art]
          park: [garden]
          theatre: [theater]
          nightclub: [club, night club, dancing]
          swimming pool: [pool, swim, swimming]
          boat trip: [boat, cruise]
          cinema: [film, movie]
          concert hall: [concert, live music]
      entrance_fee:
        words: [fee, entrance, entry, admission, price, cost, how much, ticket, it free]
        answer: entry is {value}
      opening_hours:
        words: [open, hours, opening times, close]
        answer: it's open from {value}

  train:
    table: ../data/tables/trains.csv
    key: train_id
    search: [departure, destination, day, leave_at, arrive_by]
    required: [departure, destination, day]
    answer: [duration, price]
    booking:
      people: number
    books: train {name}
    words: [rail, railway]
    columns:
      train_id:
        label: train number
      day:
        question: Which day are you travelling?
      leave_at:
        compare: at_least
        question: What time would you like to leave, or arrive by?
        synonyms: {"08:00": [morning], "12:00": [afternoon], "17:00": [evening]}
      arrive_by:
        compare: at_most
        instead_of: leave_at
      destination:
        synonyms:
          Harrowfield Airport: [airport, Harrowfield]
      departure:
        synonyms:
          Harrowfield Airport: [airport, Harrowfield]
          Wexmoor: [here]
      price:
        answer: a ticket costs {value}
      people: {between: [1, 20]}

  taxi:
    booking:
      departure: text
      destination: text
      leave_at: time
      arrive_by: time
    words: [cab, minicab, ride, lift]
    columns:
      departure:
        label: pick-up point
        question: Where should the taxi pick you up?
      leave_at:
        label: pick-up time
      arrive_by:
        instead_of: leave_at
        phrase: "{noun} arriving by {value}"

  hospital:
    table: ../data/tables/hospital.csv
    key: department
    search: [department]
    answer: [phone, address, postcode]
    noun: hospital department
    words: [doctor, medical]
    examples:
      - I've hurt myself
      - my friend is injured
      - I feel ill
    columns:
      department:
        question: Which department do you need?
        synonyms:
          Accident and Emergency: [a&e, emergency, casualty]
          Cardiology: [heart]
          Children's Ward: [paediatrics, pediatrics]
          Ophthalmology: [eye]
          Radiology: [x-ray]

  police:
    table: ../data/tables/police.csv
    key: name
    answer: [address, phone, postcode]
    noun: police station
    words: [cops, robbed, mugged, stolen, stole, nicked, crime, theft]
    examples:
      - someone stole my bag
      - I've been robbed
      - I want to report a crime

# With `slot_sharing: true`, a value given for one of a group is proposed for the others.
sharing:
  share:
    - [restaurant_people, hotel_people, train_people]
    - [restaurant_day, hotel_day]
    - [restaurant_area, hotel_area]
    - [restaurant_area, attraction_area]
    - [restaurant_pricerange, hotel_pricerange]
    - [restaurant_time, taxi_arrive_by]
