# MultiWOZ's seven domains. The benchmark copies this file beside the tables.
#
# ConvLab-2's user never confirms, and spends a whole turn on declining a booking, hence `confirm`
# and `invite`. It has no acts for amending one. `mention` holds the attributes that its evaluator
# lets a system volunteer, and the phone numbers of the hospital and the police, which cost
# precision.
tasks:
  restaurant:
    table: restaurant.csv
    key: name
    search: [area, food, pricerange]
    answer: [address, phone, postcode]
    mention: [pricerange, address, postcode]
    booking:
      people: number
      day: &week [monday, tuesday, wednesday, thursday, friday, saturday, sunday]
      time: time
    confirm: none
    invite: false
    amend: false
    books: a table at {name}
    words: [place to eat, somewhere to eat, something to eat, eat, food, dine, dining, dinner, lunch,
            hungry, table, meal, eatery]
    columns:
      food:
        synonyms:
          north american: [american]
          asian oriental: [asian, oriental]
          seafood: [sea food]
          gastropub: [gastro pub]

  hotel:
    table: hotel.csv
    key: name
    search: [area, type, stars, pricerange, parking, internet]
    answer: [address, phone, postcode]
    mention: [pricerange, address, postcode]
    booking:
      people: number
      day: *week
      stay: number
    confirm: none
    invite: false
    amend: false
    noun: place to stay
    books: a room at {name}
    words: [somewhere to stay, accommodation, lodging, room, motel]
    columns:
      type:
        synonyms:
          guesthouse: [guest house, bed and breakfast, b&b]

  attraction:
    table: attraction.csv
    key: name
    search: [type, area]
    answer: [address, phone, postcode, entrance fee]
    mention: [address, postcode, entrance fee]
    noun: place to visit
    words: [place to go, somewhere to go, something to do, things to do, something to see,
            things to see, sightseeing, sights]
    columns:
      type:
        synonyms:
          swimmingpool: [swimming pool, pool, swim, swimming]
          concerthall: [concert hall, concert]
          multiple sports: [sports, sport, multi sport]
          nightclub: [night club, club]
          theatre: [theater]
          cinema: [movie, film]
          boat: [boating]
          architecture: [architectural]
      entrance fee:
        words: [fee, entrance, admission]

  train:
    table: train.csv
    key: trainID
    search: [departure, destination, day, leaveAt, arriveBy]
    required: [departure, destination, day, leaveAt, arriveBy]
    answer: [duration, price]
    mention: [leaveAt, arriveBy, duration, price]
    booking:
      people: number
    confirm: none
    invite: false
    amend: false
    books: train {name}
    columns:
      trainID: {label: train ID}
      leaveAt: {compare: at_least}
      arriveBy: {compare: at_most, instead_of: leaveAt}

  # The benchmark makes up the fleet from the listed colours and makes. Any car serves any trip.
  taxi:
    table: taxi.csv
    key: car
    answer: [phone]
    mention: [phone]
    words: [cab]

  hospital:
    table: hospital.csv
    key: department
    search: [department]
    answer: [phone, address, postcode]
    mention: [phone, address, postcode]

  police:
    table: police.csv
    key: name
    answer: [address, phone, postcode]
    mention: [phone, address, postcode]
    noun: police station

sharing:
  dialogues: dialogues-val.jsonl
