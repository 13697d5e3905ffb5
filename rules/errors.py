"""The two ways in which input can be refused."""


class RulesError(ValueError):
    """Its message is written for the person at the table."""


class MalformedError(RulesError):
    """The input cannot be understood."""


class IllegalError(RulesError):
    """The input is understood, but the rules or the state of play forbid it."""
