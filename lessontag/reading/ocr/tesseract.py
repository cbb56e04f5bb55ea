"""One run of the Tesseract program."""

import io
import os
import resource
import signal
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from PIL import Image

from lessontag.errors import UnreadableError

_MODES = {"page": "3", "block": "6"}
_LINE, _WORD = "4", "5"
# Of processor time. The kernel holds it, so it holds even if the reader that waits for the run is killed.
_MOST_SECONDS = 120

type Layout = Literal["page", "block"]


@dataclass(frozen=True)
class Line:
    block: int
    box: tuple[int, int, int, int]
    """Left, top, right and bottom."""
    words: list[tuple[str, float]]
    """Each with its confidence, out of 100."""

    @property
    def text(self) -> str:
        return " ".join(word for word, _ in self.words)


def recognise(pictures: Sequence[Image.Image], languages: str, layout: Layout) -> list[list[Line]]:
    """The lines of each picture, in reading order."""
    pictures[0].save(file := io.BytesIO(), "TIFF", save_all=True, append_images=pictures[1:], compression="raw")
    options = ["--psm", _MODES[layout], "--dpi", "300", "-c", "tessedit_create_tsv=1", "-c", "tessedit_do_invert=0"]
    try:
        done = subprocess.run(
            ["tesseract", "stdin", "stdout", "-l", languages, *options],
            input=file.getvalue(),
            capture_output=True,
            check=True,
            # Its threads spin while they wait, and would take the cores that tagging needs.
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (_MOST_SECONDS, _MOST_SECONDS)),
        )
    except subprocess.CalledProcessError as error:
        cause = error.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        cause = signal.strsignal(-error.returncode) or "" if error.returncode < 0 else cause
        raise UnreadableError(f"OCR could not read the file: {cause}.") from None
    found: list[list[Line]] = [[] for _ in pictures]
    for row in done.stdout.decode(errors="replace").split("\n")[1:-1]:
        level, page, block, _, _, _, *box, confidence, word = row.split("\t", 11)
        left, top, width, height = map(int, box)
        if level == _LINE:
            found[int(page) - 1].append(Line(int(block), (left, top, left + width, top + height), []))
        elif level == _WORD and word.strip():
            found[int(page) - 1][-1].words.append((word.strip(), float(confidence)))
    return found
