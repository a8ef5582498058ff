"""The actions of a probe. `of` makes one of any kind that the WIT lists."""

import json
from collections.abc import Mapping

from wit_world.imports.types import Action

from .page import Element


def of(kind: str, target: Element | None = None, value: str = "") -> Action:
    return Action(kind, target.id if target else None, value, [])


def click(target: Element) -> Action:
    return of("click", target)


def hover(target: Element) -> Action:
    return of("hover", target)


def check(target: Element) -> Action:
    return of("check", target)


def uncheck(target: Element) -> Action:
    return of("uncheck", target)


def fill(target: Element, text: str) -> Action:
    """Replaces the value of a field, and leaves the focus in it."""
    return of("fill", target, text)


def select(target: Element, option: str = "") -> Action:
    """Chooses an option by its label or value. With none, it chooses any that is not chosen yet."""
    return of("select", target, option)


def press(target: Element, key: str) -> Action:
    """Presses a key, such as `Enter` or `Shift+Tab`."""
    return of("press", target, key)


def drag(target: Element, to: Element) -> Action:
    return of("drag", target, str(to.id))


def upload(target: Element, file_name: str) -> Action:
    """Attaches a small made-up file, whose kind follows from its name."""
    return of("upload", target, file_name)


def navigate(url: str) -> Action:
    return of("navigate", None, url)


def back() -> Action:
    return of("back")


def reload() -> Action:
    return of("reload")


def become(role: str) -> Action:
    """Opens the current address as `as`, `anonymous` or a further role, for the rest of the probe."""
    return of("become", None, role)


def request(
    method: str, url: str, body: object = None, role: str = "", headers: Mapping[str, str] | None = None
) -> Action:
    """A direct request. `{created}` in its address stands for the id that the probe's latest POST returned."""
    extra = [(f"header:{name}", value) for name, value in (headers or {}).items()]
    if body is not None:
        extra.append(("body", body if isinstance(body, str) else json.dumps(body)))
    if role:
        extra.append(("as", role))
    return Action("request", None, f"{method} {url}", extra)
