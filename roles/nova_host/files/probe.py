"""Prints one line of JSON about the installed nova and, with --records, every cell's service records.

nova's own interpreter runs this, which may be Python 2.7. The API does not show a service's version,
so the records come from the databases. Plain SQL reads them whether or not the schema is up to date.
"""

import datetime
import json
import sys

import nova.conf
import sqlalchemy
from nova import config, context, objects, version

CONF = nova.conf.CONF


def code():
    from nova.compute.rpcapi import ComputeAPI
    from nova.objects import service

    rpc_versions = [entry["compute_rpc"] for entry in service.SERVICE_VERSION_HISTORY]
    return {
        "host": CONF.host,
        "release": version.version_string(),
        "service_version": service.SERVICE_VERSION,
        "rpc_version": rpc_versions[service.SERVICE_VERSION],
        "rpc_versions": dict(enumerate(rpc_versions)),
        "aliases": ComputeAPI.VERSION_ALIASES,
        "pin": CONF.upgrade_levels.compute or "",
        "api_database": bool(CONF.api_database.connection),
    }


def records():
    cells = (
        objects.CellMappingList.get_all(context.get_admin_context()) if CONF.api_database.connection else []
    )
    urls = [cell.database_connection for cell in cells if cell.uuid != cell.CELL0_UUID]
    alive_since = datetime.datetime.utcnow() - datetime.timedelta(seconds=CONF.service_down_time)
    for url in set(urls or [CONF.database.connection]) - {None}:
        with sqlalchemy.create_engine(url).connect() as database:
            rows = database.execute(sqlalchemy.text("SELECT * FROM services WHERE deleted = 0"))
            columns = list(rows.keys())
            for values in rows:
                row = {name: values[index] for index, name in enumerate(columns)}
                yield {
                    "host": row["host"],
                    "binary": row["binary"],
                    "version": row["version"] or 0,
                    "forced_down": bool(row["forced_down"]),
                    "disabled_reason": row["disabled_reason"],
                    "last_seen": str(row["last_seen_up"] or ""),
                    "up": (row["last_seen_up"] or row["created_at"]) > alive_since,
                }


objects.register_all()
config.parse_args(["nova-manage"])
print(json.dumps(dict(code(), services=list(records()) if "--records" in sys.argv else [])))
