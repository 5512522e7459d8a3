# For a host of the site lab: `before` and `update`, each with a snapshot after it. answer.txt was recorded from these.
# shellcheck shell=sh
set -eu
unit() { printf '[Service]\n%b\n[Install]\nWantedBy=multi-user.target\n' "$2" >"/etc/systemd/system/$1.service"; }
box() { name=$1 && shift && podman run -d --name "$name" --network host --stop-signal SIGKILL -e PASSWORD=walrus "$@"; }
idle='ExecStart=/bin/sleep infinity' image=127.0.0.1:8787/web:0 sleep='/bin/busybox sleep 99999'
check='["/bin/busybox","test","!","-e","/sick"]'

# shellcheck disable=SC2086
case $1 in
before)
    for name in steady dies stopped disabled masked removed clustered adopted; do unit $name "$idle"; done
    unit loops 'ExecStart=/bin/sh -c "test ! -e /srv/bad && exec sleep infinity"\nRestart=always\nRestartSec=30'
    unit broken 'ExecStart=/bin/false'
    unit once 'Type=oneshot\nRemainAfterExit=yes\nExecStart=/bin/true'
    unit called "$idle"
    printf '[Socket]\nListenStream=/run/called\n' >/etc/systemd/system/called.socket
    unit tripleo_timed_healthcheck 'Type=oneshot\nExecStart=/usr/bin/podman exec timed /bin/busybox test ! -e /sick'
    printf '[Timer]\nOnActiveSec=1h\n' >/etc/systemd/system/tripleo_timed_healthcheck.timer
    mkdir -p /run/systemd/system/clustered.service.d
    printf '[Service]\nRestart=no\n' >/run/systemd/system/clustered.service.d/50-pacemaker.conf
    mkdir -p /var/lib/pacemaker/cib
    echo '<primitive class="systemd" id="it" type="adopted">' >/var/lib/pacemaker/cib/cib.xml
    unit nightly "$idle"
    printf '[Timer]\nOnActiveSec=1h\n' >/etc/systemd/system/nightly.timer
    unit getty@tty9 "$idle"
    systemctl daemon-reload
    systemctl start adopted nightly.timer nightly getty@tty9
    systemctl enable --now steady dies stopped disabled masked removed loops broken once
    systemd-run --unit passing sleep infinity
    for name in timed exits retired galera-bundle-podman-0; do box $name $image $sleep; done
    for name in sickens well; do box $name --health-cmd "$check" --health-interval 1h $image $sleep; done
    systemctl start clustered called.socket called tripleo_timed_healthcheck.timer tripleo_timed_healthcheck
    podman healthcheck run sickens && podman healthcheck run well
    echo one >/etc/edited && echo one >/etc/deleted
    ;;
update)
    touch /srv/bad
    systemctl restart loops
    systemctl kill --signal KILL dies
    systemctl stop stopped clustered adopted nightly getty@tty9 once called passing masked removed
    systemctl disable --now disabled
    rm /etc/systemd/system/removed.service /etc/systemd/system/masked.service
    systemctl mask masked
    podman stop exits galera-bundle-podman-0 && podman rm -f retired well
    for name in sickens timed; do podman exec $name /bin/busybox touch /sick; done
    /opt/lab/publish 1
    podman pull --quiet --tls-verify=false 127.0.0.1:8787/web:1
    box well --health-cmd "$check" --health-interval 1h 127.0.0.1:8787/web:1 $sleep
    rpm -U /srv/1/noarch/*.rpm
    echo two >/etc/edited && rm /etc/deleted
    ;;
esac
