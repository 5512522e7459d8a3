"""Usage: servers.py PORT. A stand-in API, and what the host knows of its clusters."""

import json
import subprocess
import sys
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pymysql


def galera():
    try:
        with pymysql.connect(
            unix_socket="/var/lib/mysql/mysql.sock", user="root", read_timeout=5
        ) as database:
            cursor = database.cursor()
            cursor.execute("SHOW GLOBAL STATUS LIKE 'wsrep%'")
            status = dict(cursor.fetchall())
    except pymysql.Error:
        return False
    # A donor goes on serving while it sends a member the writes that it missed.
    return status["wsrep_cluster_status"] == "Primary" and status["wsrep_ready"] == "ON"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, body = 200, {}
        if self.path == "/galera":
            status = 200 if galera() else 503
        elif self.path == "/quorum":
            asked = subprocess.run(["corosync-quorumtool", "-s"], capture_output=True, check=False)
            body = {"galera": galera(), "corosync": asked.returncode == 0}
        elif self.path == "/work":
            time.sleep(0.2)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def handle(self):
        # HAProxy's checks hang up early.
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


ThreadingHTTPServer(("", int(sys.argv[1])), Handler).serve_forever()
