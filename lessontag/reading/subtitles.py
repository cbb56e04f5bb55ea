"""Subtitles: SRT, WebVTT and SubStation."""

import html
import re
import warnings

import pysubs2

from lessontag.errors import UnreadableError
from lessontag.reading.document import Document, Passage

_DAMAGED = "The subtitle file is damaged: no timed lines can be read from it."
_TIME = r"\d+(?:: ?\d+){1,3}(?:[.,]\d+)?"
_TIMES = re.compile(rf"^[ \t]*{_TIME}[ \t]*[-–—]+ ?>[ \t]*{_TIME}.*", re.MULTILINE)
_NOT_A_CUE = re.compile(r"\n\n(?:NOTE|STYLE|REGION)\b.*?(?=\n\n|\Z)", re.DOTALL)
_NEXT_NUMBER, _NEXT_NAME = re.compile(r"(?<=.\n)\n*\d+\n\Z|\n\n\d+\n\Z"), re.compile(r"\n\n.+\n\Z")
# Only what a player takes for markup: `a<b and c>d` and `{1, 2}` are words.
_MARKUP = re.compile(
    r"<rt>[^<]*(?:</rt>)?|</?(?:[bisucv]|em|strong|font|span|lang|ruby)(?:\.[\w.-]+)?>|<(?:font|span) [^<>=]*=[^<>]*>"
    r"|<\d+:[\d:.]+>|\{\\[^{}]*\}",
    re.IGNORECASE,
)
_VOICE = re.compile(r"<(?:v|lang)(?:\.[\w.-]+)? [^<>]*>")
_ENDS_SENTENCE = re.compile(r"[.!?。！？…]\W?$|[\u2e80-\u9fff]$")


def read_subtitles(text: str) -> Document:
    text = "\n".join(map(str.strip, text.strip().splitlines()))
    cues = _arrowed_cues(text) if text.startswith("WEBVTT") or _TIMES.search(text) else _other_cues(text)
    lines = [line for cue in cues for each in cue.splitlines() if (line := html.unescape(each).strip())]
    # Rolling captions show each line again in the next cue. A sentence runs on over cues.
    fresh = (line for line, before in zip(lines, [None, *lines], strict=False) if line != before)
    return Document((Passage("".join(line + ("\n" if _ENDS_SENTENCE.search(line) else " ") for line in fresh)),))


def _arrowed_cues(text: str) -> list[str]:
    """SRT and WebVTT. pysubs2 passes over unpadded times, and takes any brackets for markup."""
    is_web = text.startswith("WEBVTT")
    text = re.sub(r"\n{3,}", "\n\n", text)
    opening, *cues = _TIMES.split(_VOICE.sub("", _NOT_A_CUE.sub("", text)) if is_web else text)
    if not cues and re.search(r"\n(?![\w-]+[:=])[^\n]*\w", opening):
        raise UnreadableError(_DAMAGED)
    named = _NEXT_NAME if is_web else _NEXT_NUMBER
    return [_MARKUP.sub("", re.sub(r"<(?i:br) ?/?>|\\N", "\n", named.sub("", cue))) for cue in cues]


def _other_cues(text: str) -> list[str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            cues = pysubs2.SSAFile.from_string(text)
    except pysubs2.Pysubs2Error, ValueError, KeyError, IndexError:
        raise UnreadableError(_DAMAGED) from None
    if not cues:
        raise UnreadableError(_DAMAGED)
    return [cue.plaintext for cue in cues if cue.is_text]
