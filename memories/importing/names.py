"""What other products and people call each field. Case, spaces and punctuation in a name do not count."""

import re

# The first that has a value is used.
NAMES = {
    "user": ("user", "userid", "username", "owner", "ownerid", "person", "personid"),
    "text": ("text", "memory", "content", "fact", "value", "note"),
    "as_of": ("asof", "updatedat", "updated", "createdat", "created", "date", "timestamp"),
    "valid_until": ("validuntil", "expirationdate", "expiresat", "expires", "expiry", "until"),
    "pinned": ("pinned",),
    "project": ("project",),
}
_OF_SOMEONE = re.compile("user|owner|person|customer|client|member|author|account|email|uid$|^name$|^who$")


def plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def may_name_someone(name: str) -> bool:
    return bool(_OF_SOMEONE.search(plain(name).replace("uuid", "id")))
