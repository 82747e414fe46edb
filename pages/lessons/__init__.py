"""One package for each lesson: its views, charts, exported code and labels."""
