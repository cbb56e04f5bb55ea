"""The subject paper's density-cutting table and plot. The plot is written to docs/density-cutting.svg."""

import time
from pathlib import Path

from benchmarks.report import table
from lessontag.curriculum.shelf import Shelf
from lessontag.tagging.evaluation import score
from lessontag.tagging.labels import Labels
from lessontag.tagging.methods import knn
from lessontag.tagging.records import read_records

PLOT = Path(__file__).parents[1] / "docs" / "density-cutting.svg"
MIN_POINTS = range(1, 12)
_ROUNDS = 5
_WIDTH, _HEIGHT, _MARGIN = 230, 170, 50  # of one panel's axes, and around them


def run(bench):
    folder = bench._corpora / "ten-subjects"
    if not folder.is_dir():
        print(f"Density cutting is left out: there is no {folder}.\n")
        return
    whole_train, whole_test = (read_records(folder / f"{part}.jsonl.gz") for part in ("train", "test"))
    train, test = (each[:: len(each) // bench.scaled(len(each), least=300)] for each in (whole_train, whole_test))
    whole = knn.train("knn", train, None, cutting=False)
    models = [whole, *map(whole.cut, MIN_POINTS)]
    (f1, *f1s), (taken, *times) = _measure(models, test)
    cuts = [len(whole.classes) - len(model.classes) for model in models[1:]]
    shares = [100 * cut / len(whole.classes) for cut in cuts]
    table(
        "Density cutting",
        f"ten-subjects: {len(train):,} texts to train on, of which {len(whole.classes):,} hold a chosen term, and "
        f"{len(test):,} to classify. Times are CPU milliseconds to label them all, analysis apart, best of {_ROUNDS}.",
        ["MinPts", "Texts cut", "Ratio", "Macro F1 before", "Macro F1 after", "ms before", "ms after"],
        [
            [points, cut, f"{share:.1f}%", f"{f1:.3f}", f"{after:.3f}", taken, later]
            for points, cut, share, after, later in zip(MIN_POINTS, cuts, shares, f1s, times, strict=True)
        ],
    )
    if len(train) == len(whole_train):  # a trial must not replace the published plot
        PLOT.write_text(plot([("Texts cut, %", shares, None), ("Macro F1", f1s, f1), ("Time, ms", times, taken)]))


def _measure(models, records):
    """The models take turns in each round, so that a busy moment does not fall on one of them."""
    analyses, shelf = [record.context.analyse(record.text) for record in records], Shelf()
    labels, times = {}, [[] for _ in models]
    for _ in range(_ROUNDS):
        for place, model in enumerate(models):
            started = time.process_time()
            labels[place] = [model.label(analysis, shelf) for analysis in analyses]
            times[place].append(1000 * (time.process_time() - started))
    pairs = (list(zip(records, (Labels(subject=each) for each in found), strict=True)) for found in labels.values())
    return [score(each).subject.macro_f1 for each in pairs], list(map(min, times))


def plot(panels):
    """Each panel is a title, a value for each MinPts, and the value before cutting if there is one."""
    step, height = _WIDTH + _MARGIN + 20, _HEIGHT + 2 * _MARGIN
    drawn = (
        f'<g transform="translate({_MARGIN + place * step} {_MARGIN - 10})">\n{_panel(*panel)}\n</g>\n'
        for place, panel in enumerate(panels)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {step * len(panels)} {height}" font-family="sans-serif" '
        'font-size="11" text-anchor="middle">\n<title>Density cutting by MinPts</title>\n'
        f'<rect width="100%" height="100%" fill="white"/>\n{"".join(drawn)}</svg>\n'
    )


def _panel(title, values, before):
    shown = values if before is None else [*values, before]
    low, high = (min(shown) - 0.02, max(shown) + 0.02) if max(shown) <= 1 else (0, 1.1 * max(shown))

    def y(value):
        return round(_HEIGHT * (high - value) / (high - low), 1)

    xs = [round(_WIDTH * (place + 0.5) / len(values)) for place in range(len(values))]
    parts = [f'<text x="{_WIDTH / 2}" y="-14" font-size="13">{title}</text>']
    for tick in (low + (high - low) * quarter / 4 for quarter in range(5)):
        parts.append(f'<path d="M0 {y(tick)}h{_WIDTH}" stroke="#ddd"/>')
        parts.append(f'<text x="-6" y="{y(tick) + 4}" text-anchor="end">{tick:.{0 if high > 2 else 3}f}</text>')
    if before is not None:
        parts.append(f'<path d="M0 {y(before)}h{_WIDTH}" stroke="#b45309" stroke-dasharray="5 3"/>')
    line = " ".join(f"{x},{y(value)}" for x, value in zip(xs, values, strict=True))
    parts.append(f'<polyline points="{line}" fill="none" stroke="#1d4ed8" stroke-width="2"/>')
    parts += [f'<text x="{x}" y="{_HEIGHT + 16}">{points}</text>' for x, points in zip(xs, MIN_POINTS, strict=True)]
    legend = "" if before is None else " (dashed: before cutting)"
    return "\n".join([*parts, f'<text x="{_WIDTH / 2}" y="{_HEIGHT + 36}">MinPts{legend}</text>'])
