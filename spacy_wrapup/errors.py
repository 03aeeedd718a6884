"""The one error and the one warning that users are meant to see."""


class WrapupError(ValueError):
    """Bad input or a wrong set-up. The message names the place and the remedy."""


class ForeignTextWarning(UserWarning):
    """A document is not in the pipeline's language, so little will be found in it."""
