"""Which call a fragment of `tool_calls` belongs to.

The protocol says: the one with its `index`. But servers leave the index out, give every call the same one or
every fragment a new one, and do the same with `id`. So where the two do not agree, the content decides.
"""

import json
from collections.abc import Collection

from coldframe.data import Json
from coldframe.models.calls import Draft, check_count, is_object
from coldframe.models.loose_json import as_object, as_text

_SENT_BACK = ("extra_content", "provider_specific_fields")
"""Where Gemini and LiteLLM put a call's thought signature."""


class Fragments:
    def __init__(self, tool_names: Collection[str]) -> None:
        self.drafts: list[Draft] = []
        self._tool_names = tool_names
        self._by_index: dict[str, Draft] = {}
        self._by_id: dict[str, Draft] = {}
        self._latest: Draft | None = None
        self._relabels = False
        """This server names the tool and changes the id or index in the middle of a call."""

    def add(self, fragment: Json) -> int:
        """Returns how many characters were news."""
        function = as_object(fragment.get("function")) or fragment
        index, call_id = _label(fragment.get("index")), _label(fragment.get("id"))
        name, piece = as_text(function.get("name")), function.get("arguments")
        if not isinstance(piece, str):
            piece = "" if piece is None else json.dumps(piece, ensure_ascii=False)
        state = {field: fragment[field] for field in _SENT_BACK if fragment.get(field)}
        if not (call_id or name or piece or state):
            return 0

        news = 0
        draft = self._continued(index, call_id, name, piece)
        if draft is None:
            self.drafts.append(draft := Draft())
            check_count(len(self.drafts))
            news = 1
        self._latest = self._by_index[index] = self._by_id[call_id] = draft
        draft.id = draft.id or call_id
        if name and name != draft.name:
            draft.name = _extended(draft.name, name)
            news += len(name)
        if state:
            draft.state = {**(draft.state or {}), **state}
        if piece:
            before = draft.pieces[-1] if draft.pieces else ""
            news += max(1, len(piece.removeprefix(before)))
            draft.pieces.append(piece)
        return news

    def _continued(self, index: str, call_id: str, name: str, piece: str) -> Draft | None:
        """The call that this fragment continues, or None if it opens one."""
        at_index = self._by_index.get(index) if index else None
        with_id = self._by_id.get(call_id) if call_id else None
        if at_index and call_id and at_index.id == call_id:
            with_id = at_index
        draft = with_id or at_index or self._latest
        if draft is None:
            return None

        new_index = bool(index) and not at_index
        new_id = bool(call_id and draft.id) and not with_id
        if name and draft.name and name != draft.name:
            return None if new_index or new_id or not self._is_rest_of_name(draft, name) else draft
        if not new_index and not new_id:
            return draft
        if not name:
            return draft if with_id or not new_index or (piece and not draft.is_whole()) else None
        if new_index and not with_id:
            return None
        if self._relabels:
            return None if piece and draft.is_whole() else draft
        stands_alone = is_object(piece) and (new_id or bool(draft.pieces))
        self._relabels = bool(piece) and not stands_alone and not draft.is_whole()
        return draft if self._relabels else None

    def _is_rest_of_name(self, draft: Draft, name: str) -> bool:
        whole = _extended(draft.name, name)
        if any(tool.startswith(whole) for tool in self._tool_names):
            return not draft.is_whole()
        return not draft.pieces and draft.name not in self._tool_names and name not in self._tool_names


def _extended(name: str, more: str) -> str:
    return more if more.startswith(name) else name + more


def _label(value: object) -> str:
    return str(value) if isinstance(value, str | int) else ""
