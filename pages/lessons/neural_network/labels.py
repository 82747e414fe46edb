"""The names of inputs, neurons and weights in plain text."""

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def format_symbol(name: str) -> str:
    """Return `name` with its digits as subscripts."""
    return name.translate(SUBSCRIPTS)
