"""The one formula for salience, as SQL, so that reads, the stored value and plots cannot disagree.

Salience is always computed from the anchor, which only logging moves. Storing the result therefore
never feeds back into it, and it does not matter how often that happens.
"""

import math
from typing import Any

from django.db.models import DateTimeField, DurationField, Expression, F, FloatField, Func, Value
from django.db.models.functions import Greatest, Least, Ln, Power

START = 0.5
REFRESH = 0.05
FLOOR = 0.1
# Far past the floor, and short of the underflow that PostgreSQL reports as an error.
_MOST_HALVINGS = 64.0


def after_seconds(moment: Any, seconds: Any) -> Expression:
    interval = Func(seconds, template="make_interval(secs => %(expressions)s)", output_field=DurationField())
    return Func(
        moment, interval, template="(%(expressions)s)", arg_joiner=" + ", output_field=DateTimeField()
    )


def salience_at(moment: Any, half_life_seconds: Any) -> Expression:
    elapsed = Func(
        moment,
        F("anchored_at"),
        template="date_part('epoch', %(expressions)s)",
        arg_joiner=" - ",
        output_field=FloatField(),
    )
    halvings = Least(Greatest(elapsed / half_life_seconds, Value(0.0)), Value(_MOST_HALVINGS))
    return Greatest(F("anchor_salience") * Power(Value(0.5), halvings), Value(FLOOR))


def reaches_floor_at(half_life_seconds: Any) -> Expression:
    return after_seconds(F("anchored_at"), Ln(F("anchor_salience") / FLOOR) / math.log(2) * half_life_seconds)
