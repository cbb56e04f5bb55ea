"""Run a command on one core, then print its wall seconds and peak megabytes as the last line.

Linux counts a parent's memory in its child's peak, so the parent has to be a process as small as this one.
"""

import os
import resource
import subprocess
import sys
import time

if __name__ == "__main__":
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    started = time.perf_counter()
    code = subprocess.call(sys.argv[1:])
    print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
    sys.exit(code)
