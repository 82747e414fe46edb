"""Speed, as ratios to a baseline page that is measured in the same run."""
