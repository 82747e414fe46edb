"""The live room: its records, its rules, and its competition."""
