"""The exception for failures that a user can cause and fix."""


class DataError(Exception):
    """`key` names a message template under `errors` in the texts, and `values` fill its placeholders."""

    def __init__(self, key: str, **values: object) -> None:
        super().__init__(key, values)
        self.key = key
        self.values = values
