"""The errors that a caller can put right."""

import contextlib
from collections.abc import Iterator


class Refusal(ValueError, RuntimeError):
    """A request that cannot be met as it stands. The message names the cause.

    It is also a `RuntimeError`, which is what Kymatio raises.
    """

    __module__ = "scatterscope"


class TypeRefusal(Refusal, TypeError):
    """A refusal of a wrong type, for which Kymatio raises `TypeError`."""


@contextlib.contextmanager
def needing(front_end: str) -> Iterator[None]:
    """Around the imports of a framework, which the package does not require."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f"scatterscope.{front_end} needs the module {error.name}, which is not installed"
        raise ModuleNotFoundError(advice, name=error.name) from error
