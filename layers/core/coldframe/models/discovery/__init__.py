"""Finding out what a model's server can do, without sending it a chat request."""

from coldframe.models.discovery.findings import GENERAL_ADVICE, Findings
from coldframe.models.discovery.servers import discover, is_hosted

__all__ = ["GENERAL_ADVICE", "Findings", "discover", "is_hosted"]
