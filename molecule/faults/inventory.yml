---
all:
  vars:
    lab_connection: ssh
    # Small, so that a test can fill it.
    lab_podman_args: [--tmpfs, "/var/lib/upstep:size=1m"]
    lab_units:
      - name: widgetd
        # With the fault, it lasts until the health gate has seen it up and sleeps, however slow the machine is.
        command: >-
          /bin/sh -c 'test -e /srv/faults/die || exec sleep infinity; until pgrep -fx "sleep 2"; do sleep 0.1; done'
      - name: dormant
        started: false
    lab_files:
      /srv/step: |
        # Logs that step $1 has begun, then does what the files in /srv/faults ask for.
        echo "$1" >>/srv/log
        while [ -e "/srv/faults/hold-$1" ]; do sleep 0.1; done
        test ! -e "/srv/faults/fail-$1"
  hosts:
    upstep-faults-[1:5]:
