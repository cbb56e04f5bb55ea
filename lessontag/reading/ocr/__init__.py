"""Text from pictures of it. Importing this loads no engine."""

import shutil

HOW_TO_GET = "An administrator adds it with `make ocr`; waiting files are then read by themselves."


def is_installed() -> bool:
    """Looked up each time, since it can be installed while the service runs."""
    return shutil.which("tesseract") is not None
