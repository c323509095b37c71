"""The one exception that front ends show to people."""


class CatlabError(ValueError):
    """Something the user can put right. The message is plain text: the cause, then the way out."""
