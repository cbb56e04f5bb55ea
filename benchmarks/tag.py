"""Texts a second and peak memory, in one process on one core."""

import subprocess
import sys
from statistics import mean

from benchmarks import watching
from benchmarks.corpora import LANGUAGES, json_lines
from benchmarks.report import ratio, table
from tests.running import COMMAND

_LESSON_FROM = 500
_MOST_TEXTS = {"questions": 2000, "lessons": 600}


def run(bench):
    env, speeds, memory, commands = bench.new_school(), [], [], []
    for language, kind, texts in _sets(bench):
        name, file = f"{LANGUAGES[language]} {kind}", _records(bench, "all", texts)
        passes = [_pass(env, way, language, file, bench.plain_models) for way in ("lessontag", "plain", "plain_list")]
        (ours, plain, listed), peaks = zip(*passes, strict=True)
        size = [len(texts), round(mean(map(len, texts)))]
        speeds.append([name, *size, ours, plain, ratio(ours, plain), listed, ratio(ours, listed)])
        memory.append([name, *peaks, ratio(peaks[0], peaks[1])])
        one = _command(env, _records(bench, "one", texts[:1]), 1)
        commands.append([name, *one, len(texts), *_command(env, file, len(texts))])
    table(
        "Tagging: texts a second",
        "One core; analysis and all three labels, which Lessontag does for 64 texts at a time, as its worker does. "
        "Models are loaded first, and caches hold only what loading put "
        f"there. A question has under {_LESSON_FROM} characters. The plain pipeline is jieba, pymorphy3 or a stemmer, "
        "then three TF-IDF linear models. It gets one text at a time, as its Celery task would, or the whole list.",
        ["Set", "Texts", "Mean characters", "Lessontag", "Plain", "Ratio", "Plain, whole list", "Ratio"],
        speeds,
    )
    table(
        "Tagging: peak memory, MB",
        "The same processes, each with one language's models. Lessontag's include its language identifier, which "
        "the command below loads only if a text is doubtful.",
        ["Set", "Lessontag", "Plain", "Plain, whole list", "Lessontag / plain"],
        memory,
    )
    table(
        "The whole `lessontag tag --json` command",
        "One core, start-up included.",
        ["Set", "One text, s", "One text, MB", "Texts", "All, s", "All, MB"],
        commands,
    )


def _sets(bench):
    for language, texts in bench.texts.items():
        for kind, most in _MOST_TEXTS.items():
            chosen = [text for text in texts if (len(text) >= _LESSON_FROM) == (kind == "lessons")]
            yield language, kind, chosen[: bench.scaled(most)]


def _records(bench, name, texts):
    file = bench.folder / f"{name}.jsonl"
    file.write_bytes(json_lines({"id": number, "text": text} for number, text in enumerate(texts)))
    return file


def _pass(env, *arguments):
    lines, _, peak = _watched(env, sys.executable, "-m", "benchmarks.passes", *arguments)
    return float(lines[-1]), peak


def _command(env, file, size):
    lines, seconds, peak = _watched(env, *COMMAND, "tag", "--json", file)
    assert len(lines) == size, f"{len(lines)} lines for {size} texts"
    return f"{seconds:.2f}", peak


def _watched(env, *command):
    done = subprocess.run([sys.executable, "-I", watching.__file__, *command], env=env, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    *lines, last = done.stdout.splitlines()
    return lines, *map(float, last.split())
