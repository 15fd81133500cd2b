"""People, and the tokens that prove who they are."""

from coldframe.accounts.accounts import Accounts, User
from coldframe.accounts.tokens import IssuedToken, Purpose, Token

__all__ = ["Accounts", "IssuedToken", "Purpose", "Token", "User"]
