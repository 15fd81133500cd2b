"""What AWS clients have in common."""

from functools import cache

from boto3 import Session
from botocore.config import Config


def client_config(*, tries: int, read_seconds: float = 5) -> Config:
    """The SDK's own timeouts are 60 s, so one dead connection would outlast a lease."""
    return Config(
        connect_timeout=2, read_timeout=read_seconds, retries={"mode": "standard", "total_max_attempts": tries}
    )


@cache
def starting_session() -> Session:
    """For the clients of a start, which then parse the SDK's data once. No other thread may make one from it."""
    return Session()
