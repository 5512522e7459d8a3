"""A power switch for fence_docker, which knows only the containers that it is given."""

import json
import re
import ssl
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .containers import run


@contextmanager
def power_switch(address, hosts, folder):
    """Gives its port, and a list that gets each host that is switched off."""
    switched_off = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path.endswith("/containers/json?all=1"):
                self.answer([{"Id": host, "Names": [host], "Status": "Up"} for host in hosts])
            elif host := self.host("json"):
                state = run("podman", "inspect", "--format", "{{.State.Running}}", host).stdout
                self.answer({"State": {"Running": state.strip() == "true"}})

        def do_POST(self):
            if host := self.host("kill"):
                switched_off.append(host)
                run("podman", "kill", host, check=False)
                self.answer({})

        def host(self, action):
            found = re.fullmatch(rf"/v[\d.]+/containers/([\w-]+)/{action}", self.path)
            return found[1] if found and found[1] in hosts else self.send_error(404)

        def answer(self, body):
            content = json.dumps(body).encode()
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    # The agent speaks only TLS.
    key, certificate, context = (
        folder / "power.key",
        folder / "power.crt",
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER),
    )
    run("openssl", "req", "-x509", "-nodes", "-subj", "/CN=lab", "-keyout", key, "-out", certificate)
    context.load_cert_chain(certificate, key)
    with ThreadingHTTPServer((address, 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever).start()
        try:
            yield server.server_port, switched_off
        finally:
            server.shutdown()
