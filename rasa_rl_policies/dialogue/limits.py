"""The most that we take. docs/tasks.md lists these."""

MOST_TASKS = 200
MOST_FIELDS = 50  # search columns and booking details of one task
MOST_COLUMNS = 1000  # of a file
MOST_ROWS = 500_000  # of a file
MOST_TABLE_BYTES = 200_000_000  # for a workbook, once unpacked
MOST_YAML_BYTES = 2_000_000
MOST_YAML_DEPTH = 20
MOST_YAML_VALUES = 1_000_000  # with each alias written out
PRACTICE_ROWS = 3000  # of a larger table, a sample that agents practise on
