"""nova's fake hypervisor, with a stable node UUID and guests that outlive a restart of nova-compute."""

import time
import uuid
from pathlib import Path

from nova.compute import power_state
from nova.virt import fake

GUESTS = Path("/var/lib/nova/guests")
# Long enough for a test to interrupt a drain.
MIGRATION_SECONDS = 3


def node_uuid(node):
    return str(uuid.uuid5(uuid.NAMESPACE_DNS, node))


class Driver(fake.FakeDriver):
    def init_host(self, host):
        super().init_host(host)
        for guest in GUESTS.iterdir():
            self._run(guest.name, guest.read_text())

    def _run(self, server_id, name):
        self.instances[server_id] = fake.FakeInstance(name, power_state.RUNNING, server_id)
        (GUESTS / server_id).write_text(name)

    def get_available_resource(self, nodename):
        return dict(super().get_available_resource(nodename), uuid=node_uuid(nodename))

    def get_nodenames_by_uuid(self, refresh=False):
        return {node_uuid(node): node for node in self.get_available_nodes()}

    def spawn(self, context, instance, *args, **kwargs):
        self._run(instance.uuid, instance.name)

    def destroy(self, context, instance, *args, **kwargs):
        self.instances.pop(instance.uuid, None)
        (GUESTS / instance.uuid).unlink(missing_ok=True)

    def live_migration(self, *args, **kwargs):
        time.sleep(MIGRATION_SECONDS)
        super().live_migration(*args, **kwargs)

    def post_live_migration(self, context, instance, *args, **kwargs):
        self.destroy(context, instance)

    def post_live_migration_at_destination(self, context, instance, *args, **kwargs):
        self.spawn(context, instance)
