"""One timed pass, in a new process so that caches are cold: `python -m benchmarks.passes WAY LANGUAGE FILE MODELS`.

Each way imports its own libraries, so that neither side is charged for the other's memory.
"""

import json
import sys
import time
from pathlib import Path

from benchmarks.corpora import DOUBTFUL, WARM_UP


def lessontag(language, _):
    from lessontag.curriculum.national import language_of
    from lessontag.curriculum.shelf import Shelf
    from lessontag.tagging.context import Context
    from lessontag.tagging.tagger import Tagger

    tagger, shelf, plain_context = Tagger(), Shelf(), Context()

    def tag(texts, context=plain_context):
        return [labels for _, labels in tagger.tag(((text, context) for text in texts), shelf)]

    # A curriculum is indexed on first use, which is part of loading the models.
    for name in shelf.names():
        if language_of(name) == language:
            tag([WARM_UP[language]], Context(curriculum=name))
    tag([DOUBTFUL])
    return tag


def plain_list(_, models):
    from benchmarks.plain.pipeline import Pipeline

    return Pipeline(models).tag


def plain(language, models):
    tag = plain_list(language, models)
    return lambda texts: [tag([text])[0] for text in texts]


def main(way, language, file, models):
    tag = {"lessontag": lessontag, "plain": plain, "plain_list": plain_list}[way](language, Path(models))
    texts = [json.loads(line)["text"] for line in Path(file).read_bytes().splitlines()]
    tag([WARM_UP[language]])
    started = time.perf_counter()
    labels = tag(texts)
    print(len(labels) / (time.perf_counter() - started))


if __name__ == "__main__":
    main(*sys.argv[1:])
