"""With no argument, lists the cells other than the one that nova.conf names. With CELL COMMAND..., runs
nova-manage on that cell's database.

nova's own interpreter runs this, which may be Python 2.7. The database's URL holds a password, so it is put
only in a private file on this host.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile

import nova.conf
from nova import config, context, objects

CONF = nova.conf.CONF


def run_on(cell, manage, *arguments):
    folder = tempfile.mkdtemp()
    try:
        with open(os.path.join(folder, "cell.conf"), "w") as override:
            override.write("[database]\nconnection = " + cell.database_connection.replace("$", "$$"))
            override.write("\nslave_connection =\n")
        # A folder is read after the usual files, and replaces only the usual folders.
        command = [manage]
        for path in getattr(CONF, "config_dirs", ()):
            command += ["--config-dir", path]
        command += ["--config-dir", folder]
        return subprocess.call(command + list(arguments))
    finally:
        shutil.rmtree(folder)


objects.register_all()
config.parse_args(["nova-manage"])
cells = objects.CellMappingList.get_all(context.get_admin_context())
if len(sys.argv) > 1:
    sys.exit(run_on(next(cell for cell in cells if cell.uuid == sys.argv[1]), *sys.argv[2:]))
others = [
    {"uuid": cell.uuid, "name": cell.name or cell.uuid, "is_cell0": cell.uuid == cell.CELL0_UUID}
    for cell in cells
    if cell.database_connection != CONF.database.connection
]
print(json.dumps({"cells": others}))
