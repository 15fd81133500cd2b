"""Deleting a key that stayed in the vault because a process died, or the vault failed, as its record let go of it."""

from collections.abc import Callable, Iterable

from coldframe.clock import PURGE_DELAY, Clock, Lease
from coldframe.storage.vault import REFERENCE, Vault


class WatchedVault:
    DUE = "stray-key"

    def __init__(self, vault: Vault, clock: Clock, held: Callable[[], Iterable[str | None]]) -> None:
        """`held` must list the keys of everything that uses `rekeying`."""
        self._vault = vault
        self._clock = clock
        self._held = held
        clock.on(self.DUE, self._look)

    def seal(self, secret: str) -> str:
        return self._vault.seal(secret)

    def open(self, sealed: str) -> str:
        return self._vault.open(sealed)

    def expect_deletion(self, keys: Iterable[str | None]) -> None:
        for sealed in keys:
            if sealed and sealed.startswith(REFERENCE):
                self._clock.schedule(self.DUE, sealed, delay=PURGE_DELAY)

    def discard(self, sealed: str) -> bool:
        return self._vault.discard(sealed)

    def _look(self, lease: Lease) -> None:
        if lease.subject in self._held() or self.discard(lease.subject):
            return lease.release()
        return lease.postpone(PURGE_DELAY)
