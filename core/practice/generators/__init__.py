"""One generator function for each kind of exercise, in modules by subject.

A generator samples from `rng` and returns an exercise, or None to reject the sample and be called again.
URLs of exercises are handed out, so the order of its RNG calls, its ranges and its distractors must not
change. The tests' checksums also cover the ids in tables and options, and the keys of `values`.
"""
