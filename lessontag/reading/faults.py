"""What is wrong in a table, row by row, so that a person can put it all right at once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from lessontag.errors import InvalidError


@dataclass(frozen=True)
class Where:
    number: int
    sheet: str | None = None
    unit: str = "Row"

    def __str__(self) -> str:
        return f"{self.unit} {self.number}" + (f" of '{self.sheet}'" if self.sheet else "")


@dataclass(frozen=True)
class Fault:
    place: Where | str
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


class FaultyRowsError(InvalidError):
    """Its message names the first fault."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        self.faults = faults
        super().__init__(f"{faults[0]}" + f" There are {len(faults):,} faults in all." * (len(faults) > 1))


class Faults(list[Fault]):
    @contextmanager
    def at(self, place: Where | str) -> Iterator[None]:
        """Note what the block refuses, and go on after it."""
        try:
            yield
        except InvalidError as error:
            self.append(Fault(place, str(error).removeprefix(f"{place}: ")))

    def refuse(self) -> None:
        if self:
            raise FaultyRowsError(self.in_order())

    def in_order(self) -> list[Fault]:
        """By sheet and row, and each once."""
        return sorted(dict.fromkeys(self), key=lambda fault: _position(fault.place))


def _position(place: Where | str) -> tuple[str, int]:
    return (place.sheet or "", place.number) if isinstance(place, Where) else (place, 0)
