"""Helpers for texts and values, which the host runs."""

import json
from decimal import Decimal
from typing import Any, NamedTuple

from wit_world.imports import host, reading


class Amount(NamedTuple):
    value: Decimal
    currency: str


def mentions(text: str, *concepts: str) -> bool:
    """Whether a text mentions a lexicon concept, in any language of the lexicon."""
    return any(topic in concepts for topic in host.topics(text))


def amounts(text: str) -> list[Amount]:
    """The amounts of money in a text, as the common locales write them."""
    return [Amount(Decimal(it.value), it.currency) for it in reading.amounts(text)]


def numbers(text: str) -> list[Decimal]:
    """The numbers in a text, in order and without their signs."""
    return [Decimal(it) for it in reading.numbers(text)]


def parse_number(text: str) -> Decimal | None:
    """Reads a text that is one number, such as `1.234,50`."""
    number = reading.parse_number(text.strip())
    return None if number is None else Decimal(number)


def evaluate(expression: str, **variables: Any) -> Any:
    """Evaluates a CEL expression."""
    return json.loads(host.evaluate(expression, json.dumps(variables)))
