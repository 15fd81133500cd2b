"""How long any AWS client waits. The SDK's own timeouts are 60 s, so one dead connection would outlast a lease."""

from botocore.config import Config


def client_config(*, tries: int, read_seconds: float = 5) -> Config:
    return Config(
        connect_timeout=2, read_timeout=read_seconds, retries={"mode": "standard", "total_max_attempts": tries}
    )
