"""Taking all of one's data away, and deleting it."""

from coldframe.belongings import DataExport
from coldframe.data import Input, Page
from coldframe.web.bodies import new_router
from coldframe.web.callers import Caller, Name, TheApp
from coldframe.web.routes.sessions import SessionShown

router = new_router("/api/me", "account")


class Confirmation(Input):
    name: Name
    """The caller's own."""


@router.get("/export")
def get_data_export(app: TheApp, user: Caller) -> DataExport:
    return app.belongings.exports.get(user)


@router.post("/export", status_code=202)
def start_data_export(app: TheApp, user: Caller) -> DataExport:
    """Start making a zip file of all the caller's data. Ask again with GET until it is ready."""
    return app.belongings.exports.start(user)


@router.get("/left-sessions")
def list_left_sessions(app: TheApp, user: Caller) -> Page[SessionShown]:
    """The caller's sessions in spaces of which they are no longer a member. They can only be exported and deleted."""
    return Page(items=[SessionShown.of(session) for session in app.sessions.left_by(user)])


@router.post("/delete", status_code=204)
def delete_account(app: TheApp, user: Caller, body: Confirmation) -> None:
    """Delete the caller and their data, for good. Spaces that have other members pass on to them."""
    app.belongings.erasure.erase(user, body.name)
