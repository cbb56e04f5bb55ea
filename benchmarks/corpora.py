"""The texts: `check/` is timed, and `open/` trains the plain pipeline."""

import gzip
import json
import random

LANGUAGES = {"zh": "Chinese", "ru": "Russian", "en": "English"}

# Not from the corpora, so that loading models with them caches few of the words that are timed.
# The Chinese has traditional characters, which load the converter.
WARM_UP = {
    "zh": "绿色植物通过光合作用把二氧化碳和水转化成有机物，并且釋放出氧氣。",
    "ru": "Зелёные растения при фотосинтезе поглощают углекислый газ и выделяют кислород.",
    "en": "Green plants take in carbon dioxide and give out oxygen during photosynthesis.",
}
# Lessontag loads its language identifier only on meeting a doubtful text, such as this.
DOUBTFUL = "Grüne Pflanzen nehmen Kohlendioxid auf und geben Sauerstoff ab."


def read(folder):
    """The records in a fixed random order. A repeated text would flatter a cache, so each comes once."""
    records = {}
    for path in sorted(folder.glob("*.jsonl.gz")):
        with gzip.open(path) as lines:
            for record in map(json.loads, lines):
                records.setdefault(" ".join(record["text"].split()), record)
    return random.Random(0).sample(list(records.values()), len(records))


def json_lines(objects):
    return "".join(json.dumps(fields, ensure_ascii=False) + "\n" for fields in objects).encode()
