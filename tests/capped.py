"""The command line under a cap on memory, for inputs past a limit. Linux and macOS only."""

import os
import resource
import subprocess
import sys


def capped(root, *arguments):
    """Run `ledger` in `root` with 1 GiB and a minute of CPU."""

    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    command, env = [sys.executable, "-m", "ledger", *arguments], os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return subprocess.run(command, cwd=root, preexec_fn=limit, env=env, capture_output=True, text=True)
