"""The Markdown fence round a text that was pasted from a chat or a page."""

import re

_OPENING = re.compile(r"([\s\ufeff]*+)```\w*")


def unfenced(text: str) -> str:
    """The fence's own line stays, blank, so that messages count lines rightly."""
    if fence := _OPENING.match(text):
        return fence[1] + text[fence.end() :].rstrip().removesuffix("```")
    return text


def bare_document(text: str) -> str:
    """A fenced document from its first brace on. Any other text stays as it is.

    A survey's `id` is a digest of what this gives for each mask, so it must not change.
    """
    if fence := _OPENING.match(text):
        inside = unfenced(text[fence.end(1) :]).lstrip()
        if inside.startswith("{"):
            return inside
    return text
