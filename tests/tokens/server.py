"""A stand-in for the host of OpenAI's vocabularies."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.tokens.vocabulary import vocabulary


class VocabularyServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/encodings"
        self.requests = []
        self.status = 200
        self.body = None
        self.cut_short = False
        self.silent = False
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append(self.path)
        if server.silent:
            server.closing.wait()
            return
        body = server.body or vocabulary(self.path.removeprefix("/encodings/").removesuffix(".tiktoken"))
        self.send_response(server.status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body[:1000] if server.cut_short else body)

    def log_message(self, *_):
        pass
