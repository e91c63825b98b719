"""Reading and checking the files that a builder writes."""
