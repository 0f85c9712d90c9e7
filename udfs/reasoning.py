"""Set aside what a model wrote while it reasoned, which may hold drafts that it rejected."""

import re

# What opens and what closes the reasoning of common open models, as regular expressions.
_MARKERS = (
    (r"<(?:seed:)?think>", r"</(?:seed:)?think>"),  # DeepSeek, Qwen, GLM, Seed and most others
    (r"<(?:thinking|thought|reasoning)>", r"</(?:thinking|thought|reasoning)>"),
    (r"\[THINK\]", r"\[/THINK\]"),  # Magistral
    (r"<\|channel\|>analysis", r"<\|channel\|>final.{0,40}?<\|message\|>"),  # gpt-oss
    (r"<\|channel>thought", r"<channel\|>"),  # Gemma
    (r"◁think▷", r"◁/think▷"),  # Kimi
    (r"<\|START_THINKING\|>", r"<\|END_THINKING\|>"),  # Command
    (r"<\|begin_of_thought\|>", r"<\|end_of_thought\|>"),  # OpenThinker
)
_OPENING, _CLOSING = ("|".join(side) for side in zip(*_MARKERS, strict=True))
_MARKER = re.compile(f"{_OPENING}|(?P<closing>{_CLOSING})", re.IGNORECASE)


def after_reasoning(text: str) -> str | None:
    """Return what follows the last marker, or None if that marker opens reasoning.

    A chat template may have written the opening marker, so a closing one alone counts too.

    >>> after_reasoning("[THINK]9?[/THINK]3"), after_reasoning("<think>9?")
    ('3', None)
    """
    markers = list(_MARKER.finditer(text))
    if not markers:
        return text
    return text[markers[-1].end() :] if markers[-1]["closing"] else None
