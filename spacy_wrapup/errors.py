"""The one error that users are meant to see."""


class WrapupError(ValueError):
    """Bad input or a wrong set-up. The message names the place and the remedy."""
