# Bookings are recorded in their conversations, so conversations are kept on disk.
tracker_store:
  type: SQL
  dialect: sqlite
  db: conversations.db
