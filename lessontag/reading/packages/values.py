"""Finding things in JSON whose shape cannot be trusted."""

from collections.abc import Iterator

from lessontag.reading.banks.wording import loose_text


def at(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def items(value: object, *keys: str) -> list[object]:
    return found if isinstance(found := at(value, *keys), list) else []


def string(value: object, *keys: str) -> str:
    return found if isinstance(found := at(value, *keys), str) else ""


def words(value: object, *keys: str) -> str:
    return loose_text(string(value, *keys))


def objects(value: object, skipped: frozenset[str] = frozenset()) -> Iterator[dict[str, object]]:
    """Every object in it, in the order written, except under the skipped keys."""
    waiting = [value]
    while waiting:
        if isinstance(value := waiting.pop(), dict):
            yield value
            waiting.extend(inner for key, inner in reversed(value.items()) if key not in skipped)
        elif isinstance(value, list):
            waiting.extend(reversed(value))
