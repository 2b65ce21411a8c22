class UnreadableError(Exception):
    """A file is no model that can be checked. The text is one sentence: what it is, and what to do."""
