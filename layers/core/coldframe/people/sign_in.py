"""From a bearer, or from an issuer's code, to a person."""

from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from coldframe.accounts import Accounts, Identity, IssuedToken, Token, User, require_enabled
from coldframe.errors import Conflict, Forbidden, Unauthenticated
from coldframe.people.addresses import parse_address
from coldframe.people.people import People
from coldframe.people.settings import SignInSettings

if TYPE_CHECKING:
    from coldframe.people.claims import Profile
    from coldframe.people.issuer import Issuer

_ISSUERS_WORD_HOLDS = timedelta(hours=12)


class SignIn:
    def __init__(self, settings: SignInSettings, accounts: Accounts, people: People) -> None:
        self._settings = settings
        self._accounts = accounts
        self._people = people

    @cached_property
    def issuer(self) -> "Issuer | None":
        if not self._settings.oidc_issuer:
            return None
        # Late, since JWT and HTTP libraries would slow every cold start, and most requests carry our own tokens.
        from coldframe.people.issuer import Issuer

        return Issuer(self._settings)

    def authenticate(self, bearer: str) -> tuple[User, Token | None]:
        """The token is None if it is the issuer's."""
        if "." not in bearer or not self.issuer:
            return self._accounts.authenticate(bearer)
        claims = self.issuer.verifier.access_token(bearer)
        account = self._accounts.identified(self._identity(claims))
        if not account:
            raise Unauthenticated("This token is for somebody who is not known here. Sign in once in the page.")
        if account.user.disabled or (account.last_disabled_at and claims.iat <= account.last_disabled_at.timestamp()):
            raise Unauthenticated("This token ended when its account was disabled.")
        return account.user, None

    def with_code(self, code: str, verifier: str, nonce: str) -> IssuedToken:
        if not self.issuer:
            raise Conflict("This server has no issuer. Sign in with a link or a token.")
        profile = self.issuer.redeem(code, verifier, nonce)
        identity = self._identity(profile)
        known = self._accounts.identified(identity)
        user = known.user if known else self._admit(profile)
        require_enabled(user)
        self._accounts.bind(user, identity)
        # With Cognito, the template has put that person in the group.
        if self._is_appointed(user.name) and not self._settings.cognito_user_pool:
            self._accounts.appoint(user)
        return self._browser_token(self._people.with_current_role(user))

    def with_token(self, user: User, token: Token | None) -> IssuedToken:
        """Takes what `authenticate` gave."""
        if self._settings.oidc_issuer and token and token.purpose == "browser":
            raise Forbidden("A browser's token is not renewed here. Sign in at the issuer again.")
        return self._browser_token(user)

    def _browser_token(self, user: User) -> IssuedToken:
        lifetime = _ISSUERS_WORD_HOLDS if self._settings.oidc_issuer else None
        return self._accounts.issue_token(user, "Browser", "browser", lifetime=lifetime)

    def _admit(self, profile: "Profile") -> User:
        if not profile.email or not profile.email_verified:
            raise Forbidden("The issuer has not verified an e-mail address for you. Verify one there, and try again.")
        address = parse_address(profile.email)
        welcome = self._settings.oidc_open or self._is_appointed(address) or self._accounts.find(address)
        # The pool is asked, since during a change of issuer the settings name both it and the new one.
        if not welcome and not self._people.is_in_pool(profile.sub):
            raise Forbidden(f"{address} has not been invited. Ask an administrator for an invitation.")
        return self._accounts.ensure(address)

    def _is_appointed(self, address: str) -> bool:
        return address.lower() == (self._settings.admin_email or "").strip().lower()

    def _identity(self, profile: "Profile") -> Identity:
        return Identity(issuer=self._settings.issuer_name, subject=profile.sub)
