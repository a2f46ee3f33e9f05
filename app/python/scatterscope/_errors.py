"""The errors that a caller can put right."""


class Refusal(ValueError, RuntimeError):
    """A request that cannot be met as it stands. The message names the cause.

    It is also a `RuntimeError`, which is what Kymatio raises.
    """

    __module__ = "scatterscope"


class TypeRefusal(Refusal, TypeError):
    """A refusal of a wrong type, for which Kymatio raises `TypeError`."""
