"""A plugin's settings: its defaults, with the policy's values over them."""

import json
from collections.abc import Mapping
from typing import Any

from wit_world.imports import host

KINDS = {bool: "boolean", int: "number", float: "number", list: "list", tuple: "list", dict: "map"}


class BadSetting(Exception):
    """Its text says how to fix it."""


class Configurable:
    id: str
    version = "0.1.0"
    settings: Mapping[str, Any] = {}
    """Each that a policy may give, with its default. `self.settings` has the policy's values."""

    def __init__(self) -> None:
        self.settings = {key: _read(key, usual) for key, usual in type(self).settings.items()}

    @classmethod
    def declared_settings(cls) -> tuple[str, str]:
        """The host refuses a policy with any other."""
        return "settings", ",".join(cls.settings)


def _read(key: str, usual: Any) -> Any:
    text = host.setting(key)
    if text is None or isinstance(usual, str):
        return usual if text is None else text
    try:
        value = json.loads(text)
    except ValueError:
        # The host passes a string as it is.
        value = text
    if usual is not None and KINDS.get(type(value)) != KINDS.get(type(usual)):
        raise BadSetting(f"`{key}` must be a {KINDS.get(type(usual))}, such as {json.dumps(usual)}")
    return value
