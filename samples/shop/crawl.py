"""Serves the shop on this machine and crawls it. Arguments go to `elog2xslt run`, as in `--format csv`."""

import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

HERE = Path(__file__).parent


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=HERE / "site")) as server:
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/"
    status = subprocess.call([sys.executable, "-m", "elog2xslt.cli", "run", HERE / "wrapper.elog", url, *sys.argv[1:]])
    server.shutdown()
sys.exit(status)
