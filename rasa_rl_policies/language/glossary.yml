# English for columns that many tables have. An entry applies to each of its `names`, and
# takes the keys of `columns` in tasks.yml, which win over it.
- names: [area, district, neighbourhood, neighborhood]
  label: area
  words: [part of town, side of town, location, anywhere, whereabouts]
  question: Which part of town would suit you?
  phrase: "{noun} in the {value}"
  answer: it's in the {value}
  synonyms:
    centre: [center, central, downtown, town centre, city centre, middle of town]
    center: [centre, central, downtown]
    north: [northern, northside]
    south: [southern, southside]
    east: [eastern, eastside]
    west: [western, westside]
- names: [food, cuisine]
  label: kind of food
  words: [food, cuisine, type of food, serve]
  cues: [serve, serves, serving]
  question: What kind of food would you like?
  phrase: "{value} {noun}"
  answer: it serves {value} food
- names: [pricerange, price_range]
  label: price range
  words: [price, priced, budget, cost, how much, how expensive, how cheap]
  question: What price range do you have in mind?
  phrase: "{value} {noun}"
  answer: it's {value}
  spoken: {moderate: moderately priced}
  synonyms:
    cheap: [cheaper, cheapest, cheaply, inexpensive, affordable, low cost, on a budget,
            not expensive, too expensive, too pricey]
    moderate: [moderately, mid range, midrange, mid priced, medium, reasonable, reasonably, average,
               not too expensive, not too pricey]
    expensive: [pricey, upmarket, upscale, fancy, posh, luxury, high end]
- names: [price, cost, fare, fee, rent]
  words: [price, cost, fare, fee, how much, budget]
- names: [salary, pay, wage]
  words: [salary, pay, pays, paying, wage, how much]
- names: [type, kind, category]
  words: [type, kind, sort, category]
  phrase: "{value}"
- names: [colour, color, size, brand, make, material, genre, style, level, subject, topic]
  phrase: "{value} {noun}"
- names: [city, town, country, location]
  phrase: "{noun} in {value}"
  answer: it's in {value}
- names: [company, employer, venue]
  phrase: "{noun} at {value}"
- names: [author, artist, teacher, tutor, instructor]
  phrase: "{noun} by {value}"
- names: [stars]
  label: star rating
  words: [rating, rated]
  units: [star, stars]
  question: How many stars should it have?
  phrase: "{value}-star {noun}"
  answer: it has {amount}
- names: [parking]
  words: [car park, free parking, park my car, park the car, park for free]
- names: [internet, wifi]
  label: wifi
  words: [internet, wifi, wi-fi, free wifi]
- names: [name]
  words: [called, which one]
- names: [address]
  words: [where is, wheres, where it is, where are they, located, street, directions]
- names: [phone, telephone, phone_number]
  label: phone number
  words: [phone, telephone, telephone number, number, contact, call them, ring them]
- names: [postcode, zip, postal_code]
  words: [postcode, post code, postal code, zip, zip code]
- names: [duration]
  label: journey time
  words: [how long, travel time]
  answer: it takes {value}
- names: [email, e_mail, email_address]
  label: email address
  words: [email, e-mail]
- names: [description]
  words: [describe, about it]
- names: [day]
  words: [date]
  question: Which day would you like?
  phrase: "{noun} on {value}"
  synonyms:
    monday: [mon]
    tuesday: [tue, tues]
    wednesday: [wed, weds]
    thursday: [thu, thur, thurs]
    friday: [fri]
    saturday: [sat]
    sunday: [sun]
- names: [time]
  words: [hour]
  cues: [for]
  question: What time would you like?
  phrase: "{noun} at {value}"
- names: [people, guests, persons, party_size]
  label: number of people
  words: [people, party size, group size]
  units: [person, people, persons, ppl, pax, of us, in my party, in our party, guest, guests, adult,
          adults, ticket, tickets, seat, seats, passenger, passengers]
  cues: [for, party of, group of, family of, we are, were]
  question: How many people is it for?
  phrase: "{noun} for {amount}"
  synonyms:
    "1": [just me, only me, just myself, by myself, for myself, on my own, alone, a ticket, a seat]
    "2": [both of us, a couple, me and my wife, me and my husband, me and my partner,
          me and a friend]
- names: [stay, nights]
  label: number of nights
  words: [nights, length of stay]
  units: [night, nights, nite, nites, day, days]
  cues: [for, staying]
  question: How many nights will you stay?
  phrase: "{noun} for {amount}"
  synonyms:
    "1": [a night, a single night, overnight]
    "2": [a couple of nights]
    "7": [a week, one week]
    "14": [a fortnight, two weeks]
- names: [departure, origin]
  label: starting point
  words: [departure, origin, pickup, pickup point]
  cues: [from, leaving, leave, leaves, departing, depart, departs, out of, up at, im in, im at]
  question: Where are you leaving from?
  phrase: "{noun} from {value}"
  answer: it leaves from {value}
- names: [destination]
  words: [drop off point]
  cues: [to, into, towards, arrive in, arrive at, arriving in, arriving at, arrives in, arrives at,
         leaving for, leaves for, leave for, be in, be at, bound for, heading for, drop me at, off at]
  question: Where are you going?
  phrase: "{noun} to {value}"
  answer: it goes to {value}
- names: [leave_at, leaveat, departure_time]
  label: departure time
  words: [leave, leaves, depart, departs, time]
  cues: [leave, leaves, leaving, depart, departs, departing, after, from, pick, leave by]
  question: What time would you like to leave?
  phrase: "{noun} leaving at {value}"
  wish: "{noun} leaving after {value}"
  answer: it leaves at {value}
- names: [arrive_by, arriveby, arrival_time]
  label: arrival time
  words: [arrive, arrives, arrival, get there, get in]
  cues: [arrive, arrives, arriving, by, before, be there, get there, get in, no later than]
  question: What time do you need to arrive by?
  phrase: "{noun} arriving at {value}"
  wish: "{noun} arriving by {value}"
  answer: it arrives at {value}
- names: [amount]
  question: How much?
  phrase: "{noun} of {amount}"
- names: [recipient, payee]
  cues: [to, pay]
  question: Who is it for?
  phrase: "{noun} to {value}"
