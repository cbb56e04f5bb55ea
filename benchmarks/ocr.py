"""OCR's accuracy and time on rendered pages: `python -m benchmarks.ocr CORPORA [--rapidocr]`."""

import argparse
import gzip
import json
import os
import re
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path

from opencc import OpenCC

from benchmarks.report import hardware, table
from lessontag.errors import NoTextError
from lessontag.reading.pictures import read_pictures
from tests import scans

# Debian's fonts-noto-cjk and fonts-liberation: the Song and Times faces that schools print in.
_SONG = "/usr/share/fonts/opentype/noto/NotoSerifCJK-Regular.ttc"
_TIMES = "/usr/share/fonts/truetype/liberation/LiberationSerif-Regular.ttf"
_PAGES = {
    "Clean": lambda page: scans.saved(page()),
    "Skewed 4°": lambda page: scans.saved(scans.turned(page(), 4)),
    "Blurred": lambda page: scans.saved(scans.blurred(page())),
    "Phone photo, turned by EXIF": lambda page: scans.held_sideways(scans.photographed(page())),
    "Turned 90°": lambda page: scans.saved(scans.turned(page(), 90)),
    "Turned 180°": lambda page: scans.saved(scans.turned(page(), 180)),
    "Two columns": lambda page: scans.saved(page(columns=2)),
}


def _prose(corpus, size):
    with gzip.open(corpus, "rt") as lines:
        openings = [" ".join(json.loads(line)["text"].split())[: size // 3] for line in list(lines)[5::41]]
    return "\n".join(opening for opening in openings if not re.search(r"[\\$_]", opening))[:size]


def _accuracy(found, text):
    """One less the edits for each letter and digit."""
    found, text = (re.sub(r"[\W_]", "", each) for each in (found, text))
    edits = SequenceMatcher(None, found, text, autojunk=False).get_opcodes()
    return max(0, 1 - sum(max(b - a, d - c) for kind, a, b, c, d in edits if kind != "equal") / len(text))


def _lessontag(picture):
    try:
        return read_pictures([picture], ocr=True).text
    except NoTextError:
        return ""


def _rapidocr():
    from rapidocr import RapidOCR

    engine = RapidOCR(params={"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Global.log_level": "error"})
    return lambda picture: "".join(engine(picture).txts or ())


def _cell(read, make, text, font):
    picture, started = make(partial(scans.page, text, font)), sum(os.times()[:4])
    found = read(picture)
    seconds = sum(os.times()[:4]) - started
    return f"{_accuracy(found, text):.1%}, {seconds:.1f} s"


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ocr", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds open/")
    parser.add_argument("--rapidocr", action="store_true", help="measure it instead; pip install rapidocr onnxruntime")
    arguments = parser.parse_args()
    print(f"{hardware()}\n")
    read = _rapidocr() if arguments.rapidocr else _lessontag
    sizes = {"zh-notes": 450, "ru-notes": 1000, "en-textbooks": 1000}
    zh, ru, en = (_prose(arguments.corpora / "open" / f"{name}.jsonl.gz", size) for name, size in sizes.items())
    texts = [(zh, _SONG), (ru, _TIMES), (en, _TIMES)]
    rows = [[name, *(_cell(read, make, *text) for text in texts)] for name, make in _PAGES.items()]
    clean = partial(_cell, read, _PAGES["Clean"])
    rows.append(
        ["Half in English", clean(f"{zh[:225]}\n{en[:500]}", _SONG), clean(f"{ru[:500]}\n{en[:500]}", _TIMES), ""]
    )
    rows.append(["Traditional characters", clean(OpenCC("s2t").convert(zh), _SONG), "", ""])
    table("OCR", "Characters right, and processor time.", ["Page", "Chinese", "Russian", "English"], rows)


if __name__ == "__main__":
    main()
