"""Where the keys that an administrator enters are kept. A record holds a key's sealed form."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Protocol

from coldframe.errors import ColdframeError, Unavailable


class KeyGone(Unavailable):
    """The vault answered, and no longer has the key."""


class Vault(Protocol):
    def seal(self, secret: str) -> str: ...

    def open(self, sealed: str) -> str: ...

    def expect_deletion(self) -> None:
        """Comes before a change that may drop a key, in case the process dies before `discard`."""

    def discard(self, sealed: str) -> None:
        """Never fails: at worst an unused key stays."""


class NoVault:
    """Keys stay in their records, as they are."""

    def seal(self, secret: str) -> str:
        return secret

    def open(self, sealed: str) -> str:
        return sealed

    def expect_deletion(self) -> None:
        pass

    def discard(self, sealed: str) -> None:
        pass


@contextmanager
def rekeying(vault: Vault, secret: str | None, held: Callable[[], Iterable[str | None]]) -> Iterator[str | None]:
    """Seal a key for a change to a record, and afterwards discard whichever keys `held` no longer lists."""
    before, sealed = set(held()), secret and vault.seal(secret)
    vault.expect_deletion()
    try:
        yield sealed
    except Unavailable:
        raise  # The change may yet land.
    except ColdframeError:
        if sealed:
            vault.discard(sealed)
        raise
    for unused in filter(None, {*before, sealed} - {*held()}):
        vault.discard(unused)
