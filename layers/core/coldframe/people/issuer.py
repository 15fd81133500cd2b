"""Our side of OpenID Connect's authorization code flow."""

from urllib.parse import quote

import httpx2
from pydantic import BaseModel

from coldframe.errors import Unauthenticated, Unavailable
from coldframe.people.claims import Profile, Verifier
from coldframe.people.discovery import Discovery, parse, send
from coldframe.people.settings import SignInSettings


class _Tokens(BaseModel):
    id_token: str
    access_token: str


class Issuer:
    def __init__(self, settings: SignInSettings) -> None:
        self._settings = settings
        self._discovery = Discovery(settings)
        self.verifier = Verifier(settings, self._discovery)

    def authorize_url(self) -> str:
        return self._with_client(
            self._discovery.endpoints().authorization_endpoint,
            response_type="code",
            scope="openid email",
            redirect_uri=self._ours("/signed-in"),
        )

    def sign_out_url(self) -> str | None:
        endpoint = self._discovery.endpoints().end_session_endpoint
        # Cognito lists the standard endpoint, but does not know the standard parameter.
        back = "logout_uri" if self._settings.cognito_user_pool else "post_logout_redirect_uri"
        return endpoint and self._with_client(endpoint, **{back: self._ours("/")})

    def redeem(self, code: str, verifier: str, nonce: str) -> Profile:
        """Who signed in."""
        tokens = self._exchange(code, verifier)
        claims = self.verifier.id_token(tokens.id_token, nonce)
        userinfo = self._discovery.endpoints().userinfo_endpoint
        if (claims.email and claims.email_verified is not None) or not userinfo:
            return claims
        # The standard lets an issuer keep the address out of the ID token.
        profile = parse(Profile, send("GET", userinfo, headers={"Authorization": f"Bearer {tokens.access_token}"}))
        return profile if profile.sub == claims.sub else claims

    def _exchange(self, code: str, verifier: str) -> _Tokens:
        endpoints, client = self._discovery.endpoints(), self._settings.oidc_client_id or ""
        form = {
            "grant_type": "authorization_code",
            "client_id": client,
            "redirect_uri": self._ours("/signed-in"),
            "code": code,
            "code_verifier": verifier,
        }
        basic = None
        if secret := self._settings.oidc_client_secret:
            if "client_secret_basic" in endpoints.token_endpoint_auth_methods_supported:
                basic = (quote(client, safe=""), quote(secret.get_secret_value(), safe=""))
            else:
                form["client_secret"] = secret.get_secret_value()
        response = send("POST", endpoints.token_endpoint, data=form, auth=basic)
        if response.is_client_error and "invalid_grant" in response.text:
            raise Unauthenticated("The issuer refused this sign-in: it has expired, or was used already. Try again.")
        if response.is_client_error and "invalid_client" in response.text:
            raise Unavailable("The issuer refused COLDFRAME_OIDC_CLIENT_ID or COLDFRAME_OIDC_CLIENT_SECRET.")
        return parse(_Tokens, response)

    def _with_client(self, endpoint: str, **query: str) -> str:
        return str(httpx2.URL(endpoint).copy_merge_params({"client_id": self._settings.oidc_client_id, **query}))

    def _ours(self, path: str) -> str:
        return f"{self._settings.public_url}".rstrip("/") + path
