# Public tables that no network practises on. Paths are within the data folder.
tasks:
  shop:
    table: cambridge/shops.csv
    key: name
    search: [area, shopkind]
    answer: [addr, phone, postcode]
  sight:
    table: multiwoz/attraction.csv
    key: name
    search: [area, type, pricerange, entrance fee]
    answer: [address, phone, openhours]
  restaurant:
    table: cambridge/restaurants.csv
    key: name
    search: [food, pricerange, area]
    answer: [addr, phone, signature]
    booking: {people: number, time: time}
    confirm: none
  hotel:
    table: multiwoz/hotel.csv
    key: name
    search: [area, type, stars, pricerange, parking, internet, price_double, price_family]
    answer: [address, phone]
    booking: {people: number, day: [Friday, Saturday, Sunday], stay: number}
    columns:
      price_double: {compare: at_most}
      price_family: {compare: at_most}
  film:
    table: movie/movie_kb.csv
    key: id
    search: [moviename, theater, date, starttime, city, state]
    answer: [genre, critic_rating]
    booking: {people: number}
  wide_film:
    table: movie/movie_kb.csv
    key: id
    search: [moviename, theater, date, starttime, city, state, zip, genre, critic_rating,
             video_format, theater_chain, mpaa_rating]
    answer: [price]
