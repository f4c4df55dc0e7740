"""A hub on the loopback interface, which serves one folder as Hugging Face serves a repository."""

import hashlib
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

REPOSITORY, COMMIT = "facebook/dinov2-small", "c0ffee" * 6 + "0001"


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, status, headers=None):
        self.send_response(status)
        for name, value in ({"Content-Length": 0} | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()

    def do_GET(self):
        hub, path = self.server, urlsplit(self.path).path
        hub.requests.append((self.command, self.path, self.headers))
        repository, _, rest = path[1:].partition("/resolve/")
        revision, _, name = rest.partition("/")
        if repository == "store":
            self.send_file((hub.folder / name).read_bytes(), {})
        elif hub.refusal or repository != hub.repository or unquote(revision) not in hub.revisions:
            self.answer(hub.refusal or 404)
        else:
            self.resolve(name, {"X-Repo-Commit": hub.revisions[unquote(revision)]})

    do_HEAD = do_GET

    def resolve(self, name, headers):
        """Weights lie in a store under another host name, and small files in Git."""
        file = self.server.folder / name
        data = file.read_bytes() if file.exists() else None
        if data is None:
            self.answer(404, headers)
        elif name.endswith(".safetensors"):
            headers["Location"] = (
                f"http://localhost:{self.server.server_port}/store/resolve/-/{name}"
            )
            headers["X-Linked-Etag"] = f'"{hashlib.sha256(data).hexdigest()}"'
            self.answer(302, headers | {"X-Linked-Size": len(data)})
        else:
            checksum = hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()
            self.send_file(data, headers | {"ETag": f'W/"{checksum}"'})

    def send_file(self, data, headers):
        hub = self.server
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if hub.takes_ranges else 0
        if start:
            headers["Content-Range"] = f"bytes {start}-{len(data) - 1}/{len(data)}"
        self.answer(206 if start else 200, headers | {"Content-Length": len(data) - start})
        if self.command == "GET":
            is_weights = self.path.endswith(".safetensors")
            time.sleep(hub.delay * is_weights)
            self.wfile.write((hub.mishap if is_weights else bytes)(data[start:]))


class Hub(ThreadingHTTPServer):
    """Tests set its attributes to make it misbehave."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.repository = folder, REPOSITORY
        self.revisions = {"main": COMMIT, COMMIT: COMMIT}
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.refusal = None  # a status to answer everything with
        self.takes_ranges = True
        self.mishap = bytes  # from the weights that it should send to those that it does
        self.delay = 0  # seconds before it does
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def handle_error(self, *_):
        """A client may hang up."""

    def ranges(self):
        """What each download of weights asked for."""
        stored = [request for request in self.requests if "/store/" in request[1]]
        return [headers["Range"] for method, _, headers in stored if method == "GET"]
