"""Holds every page to a style guide. A policy can replace each default:

oracles:
  house-rules:
    words: {basket: cart, log in: sign in}  # forbidden words, each with its replacement
    vague-links: [click here, more]         # link names that do not say where they lead
    title: true                             # every page has a title
    one-h1: true                            # every page shows exactly one h1
"""

import json
import re
from collections.abc import Iterator
from typing import TypeVar

from wit_world import exports
from wit_world.exports.oracle import Judgement, OracleInfo, Verdict
from wit_world.imports import host
from wit_world.imports.history import Step
from wit_world.imports.page import Observation
from wit_world.imports.types import States

WORDS = {"blacklist": "blocklist", "whitelist": "allowlist", "e-mail": "email", "web site": "website"}
VAGUE_LINKS = ["click here", "here", "link", "this link"]

T = TypeVar("T")


class Oracle(exports.Oracle):
    def describe(self) -> list[OracleInfo]:
        info = OracleInfo(
            id="house-rules",
            version="0.1.0",
            description="a page breaks the style guide",
            default_level="anomaly",
            category="content",
            keywords=["house rules", "house style", "style guide"],
            judges=[],
            extra=[],
        )
        return [info]

    def judge(self, id: str, step: Step) -> Judgement:
        page = step.page(len(step.actions()))
        # A page that is still loading may not have its title or heading yet.
        if page is None or not page.settled():
            return Judgement(checked=False, verdicts=[], notes=[], tables=[])
        rules = (forbidden_words, vague_links, missing_title, wrong_h1_count)
        return Judgement(checked=True, verdicts=[it for rule in rules for it in rule(page)], notes=[], tables=[])

    def conclude(self, id: str) -> Judgement:
        return Judgement(checked=False, verdicts=[], notes=[], tables=[])


def forbidden_words(page: Observation) -> Iterator[Verdict]:
    lines = page.lines(None)
    for word, replacement in setting("words", WORDS, "a map from each word to its replacement").items():
        # Only Latin letters and digits continue a word, so that a word also matches in text that has no spaces.
        pattern = re.compile(rf"(?<![0-9a-zÀ-ɏ]){re.escape(word)}(?![0-9a-zÀ-ɏ])", re.IGNORECASE)
        if line := next((it for it in lines if pattern.search(it.text)), None):
            title = f'"{word}" is used in place of "{replacement}"'
            yield verdict(page, title, f'the text says "{replacement}"', line.text, line.element)


def vague_links(page: Observation) -> Iterator[Verdict]:
    vague = {str(name).casefold() for name in setting("vague-links", VAGUE_LINKS, "a list of link names")}
    for control in page.controls(None):
        name = control.name.casefold().strip(" .!…→»>")
        if control.role == "link" and name in vague:
            vague.remove(name)
            title = f'A link is named "{name}"'
            yield verdict(page, title, "a link says where it leads", f'"{control.name}"', control.id)


def missing_title(page: Observation) -> Iterator[Verdict]:
    if setting("title", True, "true or false") and not page.title().strip():
        yield verdict(page, f"{page.route()} has no title", "every page has a title", "no title")


def wrong_h1_count(page: Observation) -> Iterator[Verdict]:
    if not setting("one-h1", True, "true or false"):
        return
    # A dialog may bring a heading of its own.
    headings = [it for it in page.select("h1", None) if States.VISIBLE in it.states and it.region != "dialog"]
    rule = "every page shows exactly one h1"
    if not headings:
        yield verdict(page, f"{page.route()} has no h1", rule, "no h1")
    elif len(headings) > 1:
        texts = ", ".join(f'"{it.text}"' for it in headings)
        yield verdict(page, f"{page.route()} has more than one h1", rule, texts, headings[1].id)


def verdict(page: Observation, title: str, rule: str, actual: str, element: int | None = None) -> Verdict:
    """The title is the fingerprint: a word in a shared footer is one finding, and a missing h1 is one per route."""
    return Verdict(
        title=title,
        rule=rule,
        expected=rule,
        actual=actual,
        evidence=[f"{actual} at {page.url()}"],
        fingerprint=title,
        strength=0.8,
        page=None,
        element=element,
        extra=[],
    )


def setting(key: str, default: T, shape: str) -> T:
    """The policy's value, which must have the type of the default."""
    text = host.setting(key)
    if text is None:
        return default
    try:
        value = json.loads(text)
    except ValueError:
        # The host passes a string as it is, and anything else as JSON.
        value = text
    if not isinstance(value, type(default)):
        problem = f"cannot use the setting `{key}: {text}`; write {shape}"
        host.report_panic(problem)
        raise TypeError(problem)
    return value
