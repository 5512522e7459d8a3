"""Usage: clients.py controllers VIP HOST... | clients.py ceph

Works until /tmp/enough exists, never trying a request twice. It then reads back all that was acknowledged,
and writes every request to /tmp/requests.json.
"""

import itertools
import json
import sys
import threading
import time
import uuid
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pika
import pymysql
import rados

ENOUGH, TIMEOUT, RUN = Path("/tmp/enough"), 20, uuid.uuid4().hex[:8]
QUEUES = ("first", "second")
requests = []


def get(url, timeout=TIMEOUT):
    with build_opener(ProxyHandler({})).open(url, timeout=timeout) as answer:
        return answer.read().decode()


def repeat(kind, request, pause):
    for number in itertools.takewhile(lambda _: not ENOUGH.exists(), itertools.count()):
        entry = {"kind": kind, "key": f"{RUN}-{kind}-{number}", "started": time.time()}
        try:
            entry["answer"] = request(entry["key"])
        except Exception as error:
            entry["error"] = repr(error)
        requests.append({**entry, "ended": time.time()})
        time.sleep(pause)


def work(**clients):
    threads = [threading.Thread(target=repeat, args=(kind, *client)) for kind, client in clients.items()]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


def controllers(vip, *hosts):
    def sql(statement, *values):
        options = {"user": "lab", "database": "lab", "autocommit": True, "read_timeout": TIMEOUT}
        with pymysql.connect(host=vip, port=13306, **options) as database, database.cursor() as cursor:
            cursor.execute(statement, values)
            return [row[0] for row in cursor.fetchall()]

    def broker():
        return pika.BlockingConnection(
            pika.ConnectionParameters(vip, 15672, socket_timeout=TIMEOUT, heartbeat=10)
        )

    def publish(queue, key):
        with broker() as connection:
            channel = connection.channel()
            channel.confirm_delivery()
            channel.basic_publish("", queue, key, pika.BasicProperties(delivery_mode=2), mandatory=True)

    def quorum(_):
        views = [json.loads(get(f"http://{host}:9201/quorum")) for host in hosts]
        return {name: sum(view[name] for view in views) for name in views[0]}

    # As with TripleO's notifications, nothing consumes these queues during the update.
    for queue in QUEUES:
        with broker() as connection:
            connection.channel().queue_declare(queue, durable=True)
    work(
        call=(lambda _: get(f"http://{vip}/work"), 0.05),
        row=(lambda key: sql("INSERT INTO rows_written VALUES (%s)", key), 0.2),
        message=(lambda key: publish(QUEUES[int(key[-1]) % 2], key), 0.25),
        holder=(lambda _: get(f"http://{vip}:81/", timeout=0.5), 0.1),
        quorum=(quorum, 1),
    )
    kept = set(sql("SELECT name FROM rows_written"))
    with broker() as connection:
        channel = connection.channel()
        for queue in QUEUES:
            while (body := channel.basic_get(queue, auto_ack=True)[2]) is not None:
                kept.add(body.decode())
    return kept


def ceph():
    options = {"rados_osd_op_timeout": str(TIMEOUT), "rados_mon_op_timeout": str(TIMEOUT)}
    with (
        rados.Rados(conffile="/etc/ceph/ceph.conf", conf=options) as cluster,
        cluster.open_ioctx("lab") as pool,
    ):

        def states(_):
            status = json.loads(cluster.mon_command('{"prefix": "status", "format": "json"}', b"")[1])
            return [entry["state_name"] for entry in status["pgmap"]["pgs_by_state"]]

        work(object=(lambda key: pool.write_full(key, key.encode() * 200), 0.1), states=(states, 0.5))
        written = [entry["key"] for entry in requests if entry["kind"] == "object" and "error" not in entry]
        return {key for key in written if pool.read(key, 65536) == key.encode() * 200}


kept = {"controllers": controllers, "ceph": ceph}[sys.argv[1]](*sys.argv[2:])
Path("/tmp/requests.json").write_text(json.dumps([{**it, "kept": it["key"] in kept} for it in requests]))
