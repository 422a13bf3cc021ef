"""Source text whose optional parts are marked, so that a failing kernel can be made smaller.

The generator marks a part only if the kernel stays well defined when a simpler text replaces it.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

OPEN, MIDDLE, CLOSE = "\x01", "\x02", "\x03"
MARKS = re.compile(f"{OPEN}([^{MIDDLE}]*){MIDDLE}|{CLOSE}")


@dataclass
class Span:
    start: int
    simpler: str
    end: int = 0
    parts: list["Span"] = field(default_factory=list)


def optional(text: str, simpler: str = "") -> str:
    return f"{OPEN}{simpler}{MIDDLE}{text}{CLOSE}"


def outermost(text: str) -> list[Span]:
    open_spans = [Span(0, "")]
    for mark in MARKS.finditer(text):
        if mark[0] == CLOSE:
            open_spans.pop().end = mark.end()
        else:
            span = Span(mark.start(), mark[1])
            open_spans[-1].parts.append(span)
            open_spans.append(span)
    return open_spans[0].parts


def simplified(text: str, spans: Iterable[Span]) -> str:
    """The text with these spans, of which none holds another, replaced."""
    for span in sorted(spans, key=lambda span: -span.start):
        text = text[: span.start] + span.simpler + text[span.end :]
    return text


def plain(text: str) -> str:
    """The text without marks, indented by its braces."""
    lines, depth = [], 0
    for line in filter(None, MARKS.sub("", text).splitlines()):
        lines.append("  " * (depth - line.startswith("}")) + line + "\n")
        depth += line.count("{") - line.count("}")
    return "".join(lines)
