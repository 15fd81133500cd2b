"""The certificates that this process trusts."""

import ssl
from functools import cache

import httpx


@cache
def trusted() -> ssl.SSLContext:
    """Made once, since loading them takes longer than many a request."""
    return httpx.create_ssl_context()
