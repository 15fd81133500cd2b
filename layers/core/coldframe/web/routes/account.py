"""Health, signing in, and the caller's tokens."""

from coldframe.accounts import IssuedToken, Token, User
from coldframe.data import Data, Input, Page
from coldframe.web.bodies import new_router
from coldframe.web.callers import Caller, Credentials, Id, Name, TheApp

router = new_router("/api", "account")


class Health(Data):
    status: str


class NewToken(Input):
    name: Name


@router.get("/health")
async def get_health() -> Health:
    return Health(status="ok")


@router.get("/me")
async def get_me(user: Caller) -> User:
    return user


@router.post("/sign-in")
def sign_in(app: TheApp, user: Caller) -> IssuedToken:
    """Trade the token in a sign-in link, which soon expires, for one that this browser keeps."""
    return app.accounts.issue_token(user, "Browser", "browser")


@router.post("/sign-out", status_code=204)
def sign_out(app: TheApp, credentials: Credentials) -> None:
    """Revoke the token that this request carries."""
    user, token = credentials
    app.accounts.revoke_token(user, token.id)


@router.get("/tokens")
def list_tokens(app: TheApp, user: Caller) -> Page[Token]:
    return Page(items=app.accounts.tokens(user))


@router.post("/tokens", status_code=201)
def create_token(app: TheApp, user: Caller, body: NewToken) -> IssuedToken:
    return app.accounts.issue_token(user, body.name)


@router.delete("/tokens/{id}", status_code=204)
def revoke_token(app: TheApp, user: Caller, token_id: Id) -> None:
    app.accounts.revoke_token(user, token_id)
