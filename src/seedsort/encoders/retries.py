"""When to ask an HTTP server again."""

from collections.abc import Mapping

_LONGEST_WAIT = 60


def is_passing(status: int) -> bool:
    """Whether a failure may be over by the next try: a timeout, too many requests, or the server's own fault."""
    return status in (408, 429) or status >= 500


def wait_before_retry(headers: Mapping[str, str], attempt: int) -> float:
    """Seconds: as many as the server asks for, or else twice as many after each attempt."""
    asked = headers.get("Retry-After", "")
    return min(float(asked) if asked.isdecimal() else 2.0 ** (attempt - 1), _LONGEST_WAIT)
