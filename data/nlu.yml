version: "3.1"

# The tasks' own examples are generated. Examples added here under their intents join them.
nlu:
  - intent: greet
    examples: |
      - hello
      - hi
      - hey
      - hi there
      - hello there
      - hey there
      - hiya
      - good morning
      - good afternoon
      - good evening
      - howdy

  - intent: thank
    examples: |
      - thanks
      - thank you
      - thanks a lot
      - thank you very much
      - thank you so much
      - many thanks
      - cheers
      - great, thanks
      - ok thanks
      - perfect, thank you
      - thx
      - ta
      - thanks for your help
      - much appreciated

  - intent: goodbye
    examples: |
      - bye
      - goodbye
      - bye bye
      - see you
      - see you later
      - that's all
      - that's all, thanks
      - that is all I need
      - no that's everything
      - thanks, bye
      - thank you, goodbye
      - nothing else
      - I'm done
      - good night
      - have a nice day

  - intent: ask_abilities
    examples: |
      - what can you do
      - help
      - help me
      - I need help
      - can you help me
      - how does this work
      - what can I ask you
      - what are you able to do
      - what can you help with

  - intent: ask_if_bot
    examples: |
      - are you a bot
      - are you a robot
      - are you human
      - are you a real person
      - am I talking to a machine
      - who are you
      - what are you
      - what's your name
      - who made you

  - intent: ask_about_town
    examples: |
      - tell me about Wexmoor
      - what is Wexmoor like
      - what is Wexmoor known for
      - what's this town famous for
      - tell me about the town
      - where is Wexmoor
      - is Wexmoor real
      - what's the history of the town

  - intent: ask_weather
    examples: |
      - what's the weather like
      - how is the weather
      - will it rain
      - is it going to rain tomorrow
      - is it sunny today
      - weather forecast
      - do I need an umbrella
      - how cold is it outside
      - weather

  - intent: ask_payment
    examples: |
      - how do I pay
      - can I pay by card
      - do they take cards
      - do you take credit cards
      - can I pay in cash
      - is there a booking fee
      - do I have to pay now
      - do I need a deposit
      - when do I pay
      - payment options

  - intent: off_topic
    examples: |
      - tell me a joke
      - sing me a song
      - who won the football
      - what's the meaning of life
      - I want to buy a laptop
      - book me a flight
      - I need a plane ticket
      - can you do my homework
      - what is the capital of France
      - play some music
      - what's in the news
      - I want to rent a car
      - write me a poem
      - how old are you
