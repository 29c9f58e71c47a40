"""Turns a record into a memory, and counts the fields that have no place in one."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from core.errors import Invalid
from core.schemas import Project, UserId, parse
from memories.importing import dates
from memories.importing.names import NAMES, may_name_someone, plain
from memories.schemas import NewMemory

_DATES = ("as_of", "valid_until")
_YES_OR_NO = dict.fromkeys(("true", "yes", "y", "1", "x"), True) | dict.fromkeys(
    ("false", "no", "n", "0"), False
)


class ImportedMemory(NewMemory):
    user: UserId
    project: Project | None = None


class Reader:
    """`user_from` and `project_from` name a field, such as `agent_id` or `metadata.team`."""

    def __init__(
        self,
        records: Iterable[dict[str, Any]],
        *,
        user: str | None = None,
        user_from: str | None = None,
        project_from: str | None = None,
        date_order: dates.Order | None = None,
    ) -> None:
        chosen = {ours: name for ours, name in (("user", user_from), ("project", project_from)) if name}
        self._names = NAMES | {ours: (plain(name),) for ours, name in chosen.items()}
        self._known = {name for names in self._names.values() for name in names}
        self._user = user
        self.ignored: Counter[str] = Counter()
        given = [self._given(_flat(record)) for record in records]
        self._names_others = any(str(one.get("user", user)).strip() != str(user) for one in given)
        for ours, name in chosen.items():
            if given and not any(ours in one for one in given):
                raise Invalid(f"--{ours}-from", f"No entry has a field named {name}.")
        self._order = date_order or dates.order_shown_by(one.get(name) for one in given for name in _DATES)

    def memory_in(self, record: dict[str, Any]) -> ImportedMemory:
        fields = _flat(record)
        given, others = self._given(fields), [name for name in fields if plain(name) not in self._known]
        self.ignored.update(others)
        if "user" not in given:
            given["user"] = self._default_user(others)
        for name in given.keys() & {"user", "project"}:
            given[name] = str(given[name]).strip() if type(given[name]) in (int, str) else given[name]
        for name in given.keys() & _DATES:
            try:
                given[name] = dates.as_iso(given[name], self._order)
            except ValueError as error:
                raise Invalid(name, str(error)) from None
        if "pinned" in given:
            given["pinned"] = _YES_OR_NO.get(str(given["pinned"]).lower(), given["pinned"])
        return parse(ImportedMemory, given)

    def _given(self, fields: dict[str, Any]) -> dict[str, Any]:
        values = {plain(name): value for name, value in fields.items()}
        return {
            ours: values[found]
            for ours, names in self._names.items()
            if (found := next((name for name in names if name in values), None))
        }

    def _default_user(self, unread_fields: list[str]) -> str:
        """Never for a record that may be somebody else's."""
        if name := next(filter(may_name_someone, unread_fields), None):
            raise Invalid(
                "user", f"{name} may say whose this is. Pass --user-from {name}, or remove that field."
            )
        if self._user is None:
            raise Invalid("user", "This names no user. Add `user`, or pass --user.")
        if self._names_others:
            raise Invalid("user", "This names no user, and other entries name somebody else. Add `user`.")
        return self._user


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    """The fields that have a value, with those of an inner object named as in `metadata.team`."""
    fields: dict[str, Any] = {}
    for name, value in record.items():
        fields |= (
            {f"{name}.{key}": one for key, one in value.items()} if isinstance(value, dict) else {name: value}
        )
    return {name: value for name, value in fields.items() if value not in (None, "", [], {})}
