"""One record a person and month. A limit stops new work; what is under way runs to its end."""

import hashlib
import logging
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from coldframe.data import Data, Input, now
from coldframe.errors import OverLimit, Unavailable
from coldframe.ids import new_id
from coldframe.models.catalog import Chosen
from coldframe.models.chat import Abort, ChatModel, ChatRequest, OnDelta, Reply, Usage
from coldframe.storage import Records, Table
from coldframe.storage.retries import persist
from coldframe.usage.settings import UsageSettings

log = logging.getLogger(__name__)

Purpose = Literal["turns", "summaries", "subAgents", "stacks", "media"]

_KEYS_KEPT = 30
"""Enough to know a repeat that comes a lease later, and few enough to keep the record within one write unit."""
_BUDGET = "budget"


class Budget(Input):
    """For one month. Null is no limit."""

    cost: Annotated[float, Field(ge=0)] | None = None
    tokens: Annotated[int, Field(ge=0)] | None = None


class Month(Data):
    month: str
    """As in 2027-03, in UTC."""
    by_purpose: dict[Purpose, Usage] = Field(default_factory=dict)

    @property
    def total(self) -> Usage:
        return sum(self.by_purpose.values(), Usage())


class _Tab(Month):
    charged: list[str] = Field(default_factory=list)


class _Minute(Data):
    minute: int
    starts: list[str]


class Meter:
    def __init__(self, settings: UsageSettings, records: Records) -> None:
        self.default_budget = Budget(cost=settings.monthly_cost, tokens=settings.monthly_tokens)
        self._rate = settings.starts_a_minute
        self._records = records

    def charge(self, user_id: str, purpose: Purpose, usage: Usage, key: str | None = None) -> None:
        """Once for each key. It never fails, since the work that it counts is done."""
        mark, month = _short(key or new_id()), _this_month()

        def add(found: _Tab | None) -> _Tab:
            tab = found or _Tab(month=month)
            if mark not in tab.charged:
                tab.by_purpose[purpose] = tab.by_purpose.get(purpose, Usage()) + usage
                tab.charged = [*tab.charged, mark][-_KEYS_KEPT:]
            return tab

        try:
            if usage != Usage():
                persist(lambda: self._tabs(user_id).update(month, add))
        except Unavailable as error:
            log.warning("Some usage was not counted: %s", error)

    def metering(self, model: Chosen, user_id: str, purpose: Purpose) -> Chosen:
        """The same model, with each of its answers charged."""
        return replace(model, chat=_Metered(model.chat, partial(self.charge, user_id, purpose)))

    def admit(self, user_id: str, key: str) -> None:
        """Raise `OverLimit` unless the person may start one more turn or job. A repeated key counts once."""
        budget, used = self.standing(user_id)
        _require_within(budget, used.total)
        if self._rate:
            self._minutes(user_id).update("now", partial(_count, self._rate, _short(key)))

    def starts(self, user_id: str) -> int:
        """How many turns and jobs count against the rate just now."""
        found = self._minutes(user_id).get("now") if self._rate else None
        return len(found.starts) if found and found.minute == time.time() // 60 else 0

    def standing(self, user_id: str) -> tuple[Budget, Month]:
        """The budget in force and this month's use, in one read: the budget's key sorts after every month's."""
        found = {record.key: record.value for record in self._records.list(_group(user_id), limit=2, reverse=True)}
        month = _this_month()
        budget = Budget.model_validate_json(found[_BUDGET]) if _BUDGET in found else self.default_budget
        return budget, Month.model_validate_json(found[month]) if month in found else Month(month=month)

    def months(self, user_id: str) -> list[Month]:
        """Newest first."""
        return [*self._tabs(user_id).list(prefix="2", reverse=True)]

    def set_budget(self, user_id: str, budget: Budget | None) -> None:
        """None puts the person back under the default."""
        if budget:
            self._budgets(user_id).put(_BUDGET, budget)
        else:
            self._budgets(user_id).delete(_BUDGET)

    def purge(self, user_id: str) -> None:
        self._budgets(user_id).clear()
        self._minutes(user_id).clear()

    def _minutes(self, user_id: str) -> Table[_Minute]:
        return Table(self._records, f"rates/{user_id}", _Minute)

    def _tabs(self, user_id: str) -> Table[_Tab]:
        return Table(self._records, _group(user_id), _Tab)

    def _budgets(self, user_id: str) -> Table[Budget]:
        return Table(self._records, _group(user_id), Budget)


@dataclass(frozen=True, slots=True)
class _Metered:
    chat: ChatModel
    charge: Callable[[Usage], None]

    def answer(self, request: ChatRequest, on_delta: OnDelta, abort: Abort) -> Reply:
        reply = self.chat.answer(request, on_delta, abort)
        self.charge(reply.usage or Usage())
        return reply


def _require_within(budget: Budget, used: Usage) -> None:
    if budget.cost is not None and (used.cost or 0) >= budget.cost:
        spent = f"${used.cost or 0:,.2f} of your monthly budget of ${budget.cost:,.2f}"
    elif budget.tokens is not None and used.tokens >= budget.tokens:
        spent = f"{used.tokens:,} of your {budget.tokens:,} tokens a month"
    else:
        return
    renewal = (now().replace(day=28) + timedelta(days=4)).replace(day=1)
    raise OverLimit(f"You have used {spent}. It starts again on 1 {renewal:%B}, or an administrator can raise it.")


def _count(most: int, mark: str, found: _Minute | None) -> _Minute:
    minute, second = divmod(time.time(), 60)
    counted = found if found and found.minute == minute else _Minute(minute=int(minute), starts=[])
    if mark not in counted.starts:
        if len(counted.starts) >= most:
            wait = math.ceil(60 - second)
            raise OverLimit(
                f"New turns and jobs have a limit of {most} a minute. Try again in {wait} s.", retry_after=wait
            )
        counted.starts.append(mark)
    return counted


def _short(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:10]


def _this_month() -> str:
    return f"{now():%Y-%m}"


def _group(user_id: str) -> str:
    return f"usage/{user_id}"
