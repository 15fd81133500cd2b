"""Users by id and by name. A user's tokens live in their record, so revoking one is a single write."""

import unicodedata
from collections.abc import Callable

from pydantic import Field

from coldframe.accounts import tokens
from coldframe.accounts.tokens import IssuedToken, Purpose, Token
from coldframe.data import Data
from coldframe.errors import Invalid, NotFound, TooLarge, Unauthenticated
from coldframe.ids import new_id
from coldframe.storage import Records, Table

MAX_NAME_LENGTH = 100
MAX_TOKENS = 100
"""For each user and purpose."""


class User(Data):
    id: str
    name: str
    admin: bool = False

    def is_named(self, name: str) -> bool:
        return _key(name) == _key(self.name)


class _Account(Data):
    user: User
    tokens: dict[str, Token] = Field(default_factory=dict)
    """By digest, oldest first."""


class _Pointer(Data):
    user_id: str


class Accounts:
    def __init__(self, records: Records) -> None:
        self._accounts = Table(records, "accounts", _Account)
        self._names = Table(records, "account-names", _Pointer)
        self._firsts = Table(records, "account-roles", _Pointer)

    def ensure(self, name: str, *, admin: bool = False) -> User:
        """The user of this name, created if new. The first user of all is an administrator."""
        name = name.strip()
        if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable() and "/" not in name and name.strip(".")):
            # A name has to fit in a URL's path, where slashes and lone dots mean something else.
            raise Invalid(
                f"A user's name is 1 to {MAX_NAME_LENGTH} printable characters, with no slash, and not only dots."
            )
        mine = self._names.update(_key(name), lambda found: found or _Pointer(user_id=new_id()))
        first = self._firsts.update("first", lambda found: found or mine)

        def create(found: _Account | None) -> _Account:
            account = found or _Account(user=User(id=mine.user_id, name=name, admin=first == mine))
            account.user.admin |= admin
            return account

        return self._accounts.update(mine.user_id, create).user

    def first(self) -> User | None:
        pointer = self._firsts.get("first")
        account = self._accounts.get(pointer.user_id) if pointer else None
        return account.user if account else None

    def get(self, user_id: str) -> User:
        return _existing(self._accounts.get(user_id)).user

    def named(self, name: str) -> User:
        pointer = self._names.get(_key(name))
        if not pointer:
            raise NotFound(f"There is no user named {name!r}. `coldframe token create NAME` adds one.")
        return self.get(pointer.user_id)

    def authenticate(self, secret: str) -> tuple[User, Token]:
        user_id = tokens.user_of(secret)
        account = self._accounts.get(user_id) if user_id else None
        token = account.tokens.get(tokens.digest(secret)) if account else None
        if not account or not token or token.expired:
            raise Unauthenticated("This token is unknown, revoked or expired.")
        return account.user, token

    def issue_token(self, user: User, name: str, purpose: Purpose = "personal") -> IssuedToken:
        issued = tokens.issue(user.id, name, purpose)

        def add(held: dict[str, Token]) -> None:
            alike = [digest for digest, token in held.items() if token.purpose == purpose]
            if len(alike) >= MAX_TOKENS:
                if purpose == "personal":
                    raise TooLarge(f"A user holds at most {MAX_TOKENS} tokens. Revoke one first.")
                del held[alike[0]]
            held[tokens.digest(issued.token)] = Token(**issued.model_dump(exclude={"token"}))

        self._change_tokens(user, add)
        return issued

    def tokens(self, user: User) -> list[Token]:
        return [token for token in _existing(self._accounts.get(user.id)).tokens.values() if not token.expired]

    def revoke_token(self, user: User, token_id: str) -> None:
        def remove(held: dict[str, Token]) -> None:
            digest = next((digest for digest, token in held.items() if token.id == token_id), None)
            if digest is None:
                raise NotFound("You have no such token.")
            del held[digest]

        self._change_tokens(user, remove)

    def _change_tokens(self, user: User, change: Callable[[dict[str, Token]], None]) -> None:
        def apply(found: _Account | None) -> _Account:
            account = _existing(found)
            account.tokens = {digest: token for digest, token in account.tokens.items() if not token.expired}
            change(account.tokens)
            return account

        self._accounts.update(user.id, apply)


def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", name.strip()).casefold()


def _existing(account: _Account | None) -> _Account:
    if not account:
        raise NotFound("There is no such user.")
    return account
