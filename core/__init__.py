"""The course's mathematics: pure functions from plain values to frozen records."""
