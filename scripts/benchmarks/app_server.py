"""An app's own server, which publishes its keys and receives webhooks. It shares the cores, so it parses little."""

import time
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Thread

from .run import Run
from .server import HOST


class AppServer(ThreadingTCPServer):
    """Answers every request with a 200 and `reply`, and counts the feed's `signed` entries in their bodies."""

    daemon_threads = True

    def __init__(self, run: Run, reply: bytes = b"") -> None:
        super().__init__((HOST, 0), Connection)
        self.url = f"http://{HOST}:{self.server_address[1]}/"
        self.reply = b"HTTP/1.1 200 OK\r\ncontent-length: %d\r\n\r\n%b" % (len(reply), reply)
        self.signed = 0
        self.signed_at = 0.0
        """When the last of them came, by `time.monotonic`."""
        run.enter_context(self)
        Thread(target=self.serve_forever).start()
        run.callback(self.shutdown)


class Connection(StreamRequestHandler):
    server: AppServer
    rbufsize = 1 << 16
    disable_nagle_algorithm = True

    def handle(self) -> None:
        length = 0
        for line in self.rfile:
            if line[:15].lower() == b"content-length:":
                length = int(line[15:])
            elif line == b"\r\n":
                entries, length = self.rfile.read(length).count(b'"signed"'), 0
                self.server.signed_at = time.monotonic()
                self.server.signed += entries
                self.wfile.write(self.server.reply)
