"""Who gets in, and what an administrator does about it."""

from coldframe.people.departures import Departures
from coldframe.people.people import Invitation, People
from coldframe.people.settings import SignInSettings
from coldframe.people.sign_in import SignIn
from coldframe.people.standings import Standings

__all__ = ["Departures", "Invitation", "People", "SignIn", "SignInSettings", "Standings"]
