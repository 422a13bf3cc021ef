"""Makes a failing kernel smaller, by leaving out the parts that the failure does not need."""

from collections.abc import Callable, Sequence

from spans import Span, outermost, simplified

#: Which of these kernels still fail. Many go at once, since a file costs more than a kernel.
Judge = Callable[[Sequence[str]], list[bool]]


def spans_at(text: str, depth: int) -> list[Span]:
    spans = outermost(text)
    for _ in range(depth):
        spans = [part for span in spans for part in span.parts]
    return spans


def without_needless(text: str, spans: list[Span], judge: Judge) -> str:
    """Parts that can each go alone usually can go together; otherwise the first half is tried."""
    verdicts = judge([simplified(text, [span]) for span in spans])
    needless = [span for span, fails in zip(spans, verdicts, strict=True) if fails]
    while len(needless) > 1 and not judge([simplified(text, needless)])[0]:
        needless = needless[: len(needless) // 2]
    return simplified(text, needless)


def shrink(text: str, judge: Judge) -> str:
    depth = 0
    while spans := spans_at(text, depth):
        smaller = without_needless(text, spans, judge)
        if smaller == text:
            depth += 1
        text = smaller
    return text
