# Bookings are recorded in their conversations, so conversations are kept on disk.
tracker_store:
  type: SQL
  dialect: sqlite
  db: conversations.db

# Only called once tasks.yml names an `action`.
action_endpoint:
  url: http://localhost:5055/webhook
