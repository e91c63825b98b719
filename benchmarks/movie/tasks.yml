# TC-Bot's task. The benchmark copies this file beside the table.
tasks:
  movie:
    table: movie_kb.csv
    key: id
    search: [moviename, theater, date, starttime, city, state, zip, distanceconstraints,
             video_format, theater_chain]
    answer: [theater, date, starttime]
    mention: [theater, date, starttime]
    booking:
      numberofpeople: text
