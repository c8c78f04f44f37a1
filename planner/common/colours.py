"""Shades of a shop's colour that stay readable, by the contrast ratio of WCAG 2."""

from PIL import ImageColor

BLACK, WHITE = "#000000", "#ffffff"
LEAST_CONTRAST = 4.5
_STEPS = 50


def mixed(colour: str, other: str, share: float) -> str:
    """With this share of the other."""
    pairs = zip(ImageColor.getrgb(colour), ImageColor.getrgb(other), strict=True)
    return "#" + "".join(f"{round(own + (to - own) * share):02x}" for own, to in pairs)


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def readable(colour: str, *, on: tuple[str, ...]) -> str:
    """The colour itself, or the nearest darker or lighter shade that can be read on them all."""
    end = max((BLACK, WHITE), key=lambda each: contrast(each, on[0]))
    shades = (mixed(colour, end, step / _STEPS) for step in range(_STEPS))
    return next((s for s in shades if min(contrast(s, c) for c in on) >= LEAST_CONTRAST), end)


def _luminance(colour: str) -> float:
    channels = (value / 255 for value in ImageColor.getrgb(colour))
    linear = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return sum(c * weight for c, weight in zip(linear, (0.2126, 0.7152, 0.0722), strict=True))
