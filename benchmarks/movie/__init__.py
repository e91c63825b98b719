"""TC-Bot's movie-ticket task, and Nishimoto's studies on it."""

from benchmarks.movie.studies import run

__all__ = ["run"]
