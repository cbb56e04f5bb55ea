"""Train one Annif project and print its suggestions as JSON. Annif's own Python runs this, beside job.json."""

import json
import sys
import time
from pathlib import Path

from annif.corpus import Document, DocumentList, SubjectSet
from annif.registry import AnnifRegistry
from annif.vocab import VocabFileTSV

_COMMON = "language=en\nvocab=labels\nanalyzer=simple(token_min_length=1)\nlimit=100\n"


def main(name, *sources):
    job = json.loads(Path("job.json").read_bytes())
    registry = _registry(sources, job["names"])
    index, keys = registry.get_vocab("labels").subjects, list(job["names"])
    uris = {key: f"label:{place}" for place, key in enumerate(keys)}
    taught = [Document(text, SubjectSet([index.by_uri(uris[key]) for key in labels])) for text, labels in job["train"]]
    started = time.process_time()
    for each in sources or [name]:
        registry.get_project(each.partition(":")[0]).train(DocumentList(taught), jobs=1)
    training_seconds, project = time.process_time() - started, registry.get_project(name)
    project.suggest(taught[:1])
    started = time.process_time()
    found = [
        [(keys[each.subject_id], float(each.score)) for each in result]
        for result in project.suggest_corpus(DocumentList(list(map(Document, job["test"]))))
    ]
    print(json.dumps([found, training_seconds, time.process_time() - started]))


def _registry(sources, names):
    """The texts come cut into terms, so the language is a formality."""
    projects = [f"[{name}]\nbackend={name}\n{_COMMON}" for name in ("omikuji", "tfidf", "mllm")]
    projects.append(f"[ensemble]\nbackend=ensemble\nsources={','.join(sources)}\n{_COMMON}")
    Path("projects.cfg").write_text("\n".join(projects))
    lines = (f"<label:{place}>\t{name}\n" for place, name in enumerate(names.values()))
    Path("labels.tsv").write_text("".join(lines), "utf-8")
    registry = AnnifRegistry("projects.cfg", "data", init_projects=False)
    registry.get_vocab("labels").load_vocabulary(VocabFileTSV("labels.tsv", "en"))
    return registry


if __name__ == "__main__":
    main(*sys.argv[1:])
