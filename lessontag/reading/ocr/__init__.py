"""Text from pictures of it. Importing this loads no engine."""

import shutil
import subprocess

from lessontag.errors import UnreadableError

HOW_TO_GET = "An administrator adds it with `make ocr`; waiting files are then read by themselves."
NOT_INSTALLED = f"OCR, which is not installed. {HOW_TO_GET}"
MOST_PAGES = 600  # at about ten seconds each, they fit the default time cap
MOST_PIXELS = 210_000_000  # the largest phone cameras give 200 million
WORKING_PIXELS = 12_000_000  # A4 at 350 dots an inch; a larger picture is scaled down

_LANGUAGES = {"chi_sim", "chi_tra", "eng", "rus"}


def is_installed() -> bool:
    """Looked up each time, since it can be installed while the service runs. A missing language would give nonsense."""
    if not (program := shutil.which("tesseract")):
        return False
    try:
        listed = subprocess.run([program, "--list-langs"], stdin=subprocess.DEVNULL, capture_output=True, timeout=30)
    except OSError, subprocess.TimeoutExpired:
        return False
    return _LANGUAGES.issubset(listed.stdout.decode(errors="replace").split())


def check_pages(count: int) -> None:
    if count > MOST_PAGES:
        raise UnreadableError(f"The file has too many scanned pages: the limit is {MOST_PAGES:,}. Split it into parts.")


def check_pixels(width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise UnreadableError(
            f"The picture is too large, at {width:,} by {height:,}: the limit is {MOST_PIXELS // 10**6} million pixels."
        )
