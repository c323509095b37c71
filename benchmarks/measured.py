"""Run a command, and print its seconds, its peak gigabytes and its output as JSON.

This is a small process of its own because Linux counts a parent's memory in its child's peak.
"""

import json
import resource
import subprocess
import sys
import time

started = time.perf_counter()
output = subprocess.check_output(sys.argv[1:], text=True)
seconds = time.perf_counter() - started
unit = 1 if sys.platform == "darwin" else 1024
print(
    json.dumps(
        [seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit / 1e9, output]
    )
)
