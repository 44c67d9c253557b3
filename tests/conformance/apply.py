"""`python -m conformance.apply PROCESSOR STYLESHEET PAGE [URL]`: one job, for looking into a difference."""

import sys
from pathlib import Path

from conformance.processors import PROCESSORS, Job

if __name__ == "__main__":
    processor, stylesheet, page, *url = sys.argv[1:]
    _, (outcome,) = PROCESSORS[processor].run([Job(Path(stylesheet).resolve(), Path(page).resolve(), *url)])
    sys.stdout.buffer.write(outcome.output)
    sys.exit(outcome.error or 0)
