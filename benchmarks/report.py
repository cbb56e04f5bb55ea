"""Markdown output."""

import os
import platform
import re
from pathlib import Path

import psutil


def hardware():
    named = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    return (
        f"{named[1] if named else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, {platform.system()}, Python {platform.python_version()}. "
        f"Load average at the start: {os.getloadavg()[0]:.1f}. Clients and servers share the cores."
    )


def table(title, note, columns, rows):
    lines = [columns, ["---"] * len(columns), *rows]
    body = "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines)
    print(f"## {title}\n\n{note}\n\n{body}\n", flush=True)


def ratio(value, base):
    return f"{value / base:.2f}×"


def _cell(value):
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if isinstance(value, int) or value >= 10 else f"{value:.1f}"
