"""Time Lessontag beside a plain pipeline, score it beside Annif, and print Markdown tables."""

import argparse
import os
import signal
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import psutil

from benchmarks import (
    curve,
    delay,
    density,
    export,
    formats,
    graph,
    interfaces,
    methods,
    pages,
    points,
    tag,
    training,
    uploads,
)
from benchmarks.bench import Bench
from benchmarks.report import hardware

SECTIONS = {
    "tag": tag,
    "uploads": uploads,
    "delay": delay,
    "interfaces": interfaces,
    "formats": formats,
    "density": density,
    "graph": graph,
    "export": export,
    "pages": pages,
    "points": points,
    "curve": curve,
    "methods": methods,
    "training": training,
}
# These run only when named.
SLOW = ("pages", "formats", "export", "points", "curve", "methods", "training")
NEEDS = {"points": ["points"], "curve": ["points"], "methods": ["points", "ten-subjects"]}


def parse_arguments():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds open/ and check/")
    choices = f"{', '.join(SECTIONS)}; by default all but {', '.join(SLOW)}"
    parser.add_argument("sections", nargs="*", metavar="section", help=choices)
    parser.add_argument("--scale", type=float, default=1, help="a share of the full sizes, for a quick trial")
    arguments = parser.parse_intermixed_args()
    if unknown := [name for name in arguments.sections if name not in SECTIONS]:
        parser.error(f"there is no section '{unknown[0]}'; choose from {', '.join(SECTIONS)}")
    if not 0 < arguments.scale <= 1:
        parser.error("--scale is more than 0 and at most 1")
    for part in ("open", "check"):
        if not any((arguments.corpora / part).glob("*.jsonl.gz")):
            parser.error(f"{arguments.corpora / part} holds no .jsonl.gz files")
    for name in arguments.sections:
        if missing := [part for part in NEEDS.get(name, ()) if not (arguments.corpora / part).is_dir()]:
            parser.error(f"the section '{name}' needs the folder {arguments.corpora / missing[0]}")
    return arguments


def stop_children():
    """A service that was interrupted while starting has nobody else to stop it."""
    children = psutil.Process().children()
    for child in children:
        child.terminate()
    psutil.wait_procs(children, timeout=30)


def main():
    arguments, started = parse_arguments(), time.monotonic()
    # Every process of either side inherits these.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
    # The servers are in sessions of their own, so only unwinding stops them.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    print(f"# Benchmarks\n\n{hardware()}\n", flush=True)
    if arguments.scale < 1:
        print(f"A trial at {arguments.scale:g} of the full sizes: do not quote these figures.\n")
    with tempfile.TemporaryDirectory(prefix="lessontag-bench-") as folder, ExitStack() as servers:
        servers.callback(stop_children)
        bench = Bench(arguments.corpora, arguments.scale, Path(folder), servers)
        for name in arguments.sections or [name for name in SECTIONS if name not in SLOW]:
            SECTIONS[name].run(bench)
    print(f"The run took {time.monotonic() - started:.0f} s.")


if __name__ == "__main__":
    main()
