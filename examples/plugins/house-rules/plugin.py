"""Holds every page to a style guide. A policy can replace each default:

oracles:
  house-rules:
    words: {basket: cart, log in: sign in}  # forbidden words, each with its replacement
    vague-links: [click here, more]         # link names that do not say where they lead
    title: true                             # every page has a title
    one-h1: true                            # every page shows exactly one h1
"""

import re
from collections.abc import Iterator

from explore_sdk import Element, Judgement, Oracle, Page, Step

# A title, what the page has, and the element to outline.
Breach = tuple[str, str, Element | None]


class HouseRules(Oracle):
    id = "house-rules"
    description = "a page breaks the style guide"
    category = "content"
    keywords = ("house rules", "house style", "style guide")
    rules = {
        "words": "a text has none of the forbidden words",
        "vague-links": "a link says where it leads",
        "title": "every page has a title",
        "one-h1": "every page shows exactly one h1",
    }
    settings = {
        "words": {"blacklist": "blocklist", "whitelist": "allowlist", "e-mail": "email", "web site": "website"},
        "vague-links": ["click here", "here", "link", "this link"],
        "title": True,
        "one-h1": True,
    }

    def judge(self, step: Step, judgement: Judgement) -> None:
        page = step.after
        # A page that is still loading may not have its title or heading yet.
        if not page.is_settled:
            return
        breaches = {
            "words": forbidden_words(page, self.settings["words"]),
            "vague-links": vague_links(page, self.settings["vague-links"]),
            "title": missing_title(page),
            "one-h1": wrong_h1_count(page),
        }
        for rule in (it for it in breaches if self.settings[it]):
            judgement.checked(rule)
            # The title is the fingerprint: a word in a shared footer is one finding, and a missing h1 one per route.
            for title, actual, element in breaches[rule]:
                judgement.report(title, self.rules[rule], actual, rule=rule, element=element)


def forbidden_words(page: Page, words: dict[str, str]) -> Iterator[Breach]:
    lines = page.lines()
    for word, replacement in words.items():
        # Only Latin letters and digits continue a word, so that a word also matches in text that has no spaces.
        pattern = re.compile(rf"(?<![0-9a-zÀ-ɏ]){re.escape(word)}(?![0-9a-zÀ-ɏ])", re.IGNORECASE)
        if line := next((it for it in lines if pattern.search(it.text)), None):
            yield f'"{word}" is used in place of "{replacement}"', line.text, page.element(line.element)


def vague_links(page: Page, names: list[str]) -> Iterator[Breach]:
    vague = {str(name).casefold() for name in names}
    for control in page.controls():
        name = control.name.casefold().strip(" .!…→»>")
        if control.role == "link" and name in vague:
            vague.remove(name)
            yield f'A link is named "{name}"', f'"{control.name}"', control


def missing_title(page: Page) -> Iterator[Breach]:
    if not page.title.strip():
        yield f"{page.route} has no title", "no title", None


def wrong_h1_count(page: Page) -> Iterator[Breach]:
    # A dialog may bring a heading of its own.
    headings = [it for it in page.visible("h1") if it.region != "dialog"]
    if not headings:
        yield f"{page.route} has no h1", "no h1", None
    elif len(headings) > 1:
        yield f"{page.route} has more than one h1", ", ".join(f'"{it.text}"' for it in headings), headings[1]
