"""Subtitles: SRT, WebVTT and SubStation."""

import html
import re
import warnings

import pysubs2

from lessontag.errors import UnreadableError
from lessontag.reading.document import Document, Passage

# pysubs2 takes what stands between two cues, and the times of single words, for text.
_NOT_A_CUE = re.compile(r"\n\n(?:NOTE|STYLE|REGION)\b.*?(?=\n\n|\Z)", re.DOTALL)
_CUE_NAME = re.compile(r"(?<=\n\n)(?![^\n]*-->)[^\n]+\n(?=[^\n]*-->)")
_WORD_TIME = re.compile(r"<\d[\d:.]*>")
_ENDS_SENTENCE = re.compile(r"[.!?。！？…]\W?$|[\u2e80-\u9fff]$")


def read_subtitles(text: str) -> Document:
    text = "\n".join(text.splitlines())
    if text.lstrip().startswith("WEBVTT"):
        text = _WORD_TIME.sub("", _CUE_NAME.sub("", _NOT_A_CUE.sub("", text)))
    try:
        with warnings.catch_warnings(action="ignore"):
            cues = pysubs2.SSAFile.from_string(text)
    except pysubs2.Pysubs2Error, ValueError, KeyError, IndexError:
        raise UnreadableError("The subtitle file is damaged: no timed lines can be read from it.") from None
    lines = [html.unescape(line).strip() for cue in cues if cue.is_text for line in cue.plaintext.splitlines()]
    lines = [line for line in lines if line]
    # Rolling captions show each line again in the next cue. A sentence runs on over cues.
    fresh = (line for line, before in zip(lines, [None, *lines], strict=False) if line != before)
    return Document((Passage("".join(line + ("\n" if _ENDS_SENTENCE.search(line) else " ") for line in fresh)),))
