"""Feature templates: conjunctions of basic features, with their text form and their merging."""

from __future__ import annotations

from collections.abc import Iterable

Template = tuple[str, ...]


def merge(*template_sets: Iterable[Template]) -> list[Template]:
    """The union of template sets, in order. Templates with the same features in another order are one."""
    merged: dict[frozenset[str], Template] = {}
    for templates in template_sets:
        for template in templates:
            merged.setdefault(frozenset(template), tuple(dict.fromkeys(template)))
    return list(merged.values())


def format_templates(templates: Iterable[Template]) -> str:
    """One template a line, its features joined by " + "."""
    return "".join(" + ".join(template) + "\n" for template in templates)


def parse_template(line: str) -> Template:
    """The features on a line; none for a blank line or a comment."""
    return tuple(line.partition("#")[0].replace("+", " ").split())
