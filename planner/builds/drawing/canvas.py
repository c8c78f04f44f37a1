"""SVG shapes. One unit is one millimetre.

A shape carries its colour twice: literally, for a file that stands alone, and as a class, which
`drawing.css` turns into the page's light or dark colour.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape

from planner.common.text import UNPRINTABLE

COLOURS = {
    "bg": "#f3f5f8",
    "surface": "#ffffff",
    "sunken": "#e9eef4",
    "line": "#dbe1e9",
    "edge": "#8592a3",
    "text": "#16202e",
    "muted": "#526073",
    "accent": "#1d4ed8",
    "accent-soft": "#dfe9fe",
    "ok": "#146c3a",
    "ok-soft": "#e0f4e7",
    "warn": "#874f00",
    "warn-soft": "#fdf0d5",
    "bad": "#b42318",
    "bad-soft": "#fde8e6",
    "unknown": "#5b3cb0",
    "unknown-soft": "#ede8fb",
}
# The fonts of a PDF may have no glyph for these signs.
PLAIN_SIGNS = str.maketrans("✕▲", "×!")
SMALL, NORMAL, PHONE = 9.5, 11.0, 15.5  # font sizes


def _ems(character: str) -> float:
    if character in " .,:·/|()iljtfr-":
        return 0.36
    if ord(character) > 0x2E7F:  # Chinese, Japanese and Korean
        return 1.0
    return 0.72 if character.isupper() else 0.63


def text_width(text: str, size: float, *, bold: bool = False) -> float:
    """An upper estimate that holds for DejaVu Sans, the widest of the usual system fonts."""
    return sum(map(_ems, text)) * size * (1.12 if bold else 1)


def fitted(text: str, size: float, room: float, *, bold: bool = False) -> str:
    text = " ".join(text.split())[:120]
    if text_width(text, size, bold=bold) <= room:
        return text
    used = size
    for end, character in enumerate(text):
        used += text_width(character, size, bold=bold)
        if used > room:
            return text[:end].rstrip(" ·,") + "…" if end else ""
    return text


def escaped(text: str) -> str:
    return escape(UNPRINTABLE.sub("", text))


def _attributes(values: dict[str, object]) -> str:
    written = []
    for name, value in values.items():
        if value is not None and value != "":
            text = f"{round(value, 1):g}" if isinstance(value, float | int) else escaped(str(value))
            written.append(f' {name.rstrip("_").replace("_", "-")}="{text}"')
    return "".join(written)


class Canvas:
    def __init__(self, *, for_page: bool, interactive: bool) -> None:
        self.for_page = for_page
        self.interactive = interactive
        self.shapes: list[str] = []
        self.targets: list[str] = []

    def _add(self, tag: str, fill: str, stroke: str, body: str = "", **values: object) -> None:
        classes = (fill and f"f-{fill}", stroke and f"s-{stroke}", values.pop("class_", ""))
        values |= {"fill": COLOURS.get(fill, "none"), "stroke": COLOURS.get(stroke)}
        if self.for_page:
            values["class"] = " ".join(str(name) for name in classes if name)
        self.shapes.append(f"<{tag}{_attributes(values)}>{body}</{tag}>")

    def rect(
        self, x: float, y: float, w: float, h: float, fill: str, stroke: str = "", **more: object
    ) -> None:
        self._add("rect", fill, stroke, "", x=x, y=y, width=w, height=h, **{"rx": 3, **more})

    def outline(self, x: float, y: float, w: float, h: float, dashes: str = "") -> None:
        """The machine's outline. Its height is known last, but it lies behind everything."""
        self.rect(x, y, w, h, "bg", "edge", rx=9, stroke_dasharray=dashes)
        self.shapes.insert(0, self.shapes.pop())

    def line(self, stroke: str, *points: tuple[float, float], **more: object) -> None:
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        self._add("polyline", "", stroke, "", points=path, stroke_linejoin="round", **more)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        fill: str = "muted",
        *,
        size: float = SMALL,
        room: float = 1000,
        bold: bool = False,
        anchor: str = "",
        phone: str | None = None,
    ) -> None:
        """A label centred on `y` and cut to `room`.

        A narrow screen shows `phone` in larger letters instead: by default the same words.
        """
        versions = [(text if self.for_page else text.translate(PLAIN_SIGNS), size, "on-wide")]
        if self.for_page:
            versions.append((text if phone is None else phone, PHONE, "on-phone"))
        for words, height, class_ in versions:
            if words := fitted(words, height, room, bold=bold):
                self._add(
                    "text",
                    fill,
                    "",
                    escaped(words),
                    x=x,
                    y=y + height * 0.35,
                    font_size=height,
                    font_weight="bold" if bold else "",
                    text_anchor=anchor,
                    class_=class_,
                )

    @contextmanager
    def group(self, title: str, **values: object) -> Iterator[None]:
        self.shapes.append(f"<g{_attributes(values)}><title>{escaped(title)}</title>")
        yield
        self.shapes.append("</g>")

    def target(self, slot: str, x: float, y: float, w: float, h: float) -> None:
        """Where a dragged card can be dropped. Targets lie above everything else."""
        if self.interactive:
            box = _attributes({"x": x, "y": y, "width": w, "height": h, "data_slot": slot})
            label = _attributes({"x": x + w - 4, "y": y + h / 2 + 3.5, "font_size": SMALL})
            self.targets.append(
                f'<rect class="target" rx="3" fill="none"{box}></rect>'
                f'<text class="target-name" text-anchor="end" fill="none"{label}>'
                f"{escaped(fitted(slot, SMALL, w - 8))}</text>"
            )

    def svg(self, width: float, height: float, description: str) -> str:
        values: dict[str, object] = {
            "xmlns": "http://www.w3.org/2000/svg",
            "viewBox": f"0 0 {width:.0f} {height:.0f}",
            "role": "img",
            "aria_label": description,
        }
        if self.for_page:
            values["class"] = "drawing interactive" if self.interactive else "drawing"
        else:
            values |= {"width": round(width), "height": round(height), "font_family": "sans-serif"}
        return f"<svg{_attributes(values)}>{''.join(self.shapes + self.targets)}</svg>"
