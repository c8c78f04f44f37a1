"""Takes values out of a record whose every field may be missing, zero or of the wrong type."""

from typing import Any


class OpenDbRecord:
    def __init__(self, data: Any) -> None:
        self.data = data

    def get(self, path: str) -> Any:
        value = self.data
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def number(self, path: str) -> float | None:
        """OpenDB writes zero for what it does not know."""
        value = self.get(path)
        return value if type(value) in (int, float) and 0 < value < 1e9 else None

    def text(self, path: str) -> str:
        return _printable(self.get(path))

    def items(self, path: str) -> list[Any]:
        value = self.get(path)
        return value[:100] if isinstance(value, list) else []

    def texts(self, path: str) -> list[str]:
        return list(filter(None, map(_printable, self.items(path))))

    @property
    def name(self) -> str:
        return self.text("metadata.name")


def _printable(value: Any) -> str:
    if not isinstance(value, str):
        return ""
    text = " ".join(value[:1000].split())
    return text if text.isprintable() else "".join(filter(str.isprintable, text))
