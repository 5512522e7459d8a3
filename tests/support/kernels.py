"""A container has no kernel of its own. These files stand in for one, and for its boot loader."""

REALLY_RESTARTS = [
    "--privileged",
    "--cgroupns=private",
    "--restart=on-failure",
    "--systemd=false",
    "--tmpfs=/run",
]
"""A reboot ends the container with a signal, and podman starts it again.

On cgroups v1, podman's systemd mode shares the machine's tree, and a shutdown would prune other containers.
"""

BOOTS = """
cat >/usr/local/bin/uname <<'END'
#!/bin/sh
[ "$*" != -r ] || exec cat /run/kernel
exec /usr/bin/uname "$@"
END
cat >/usr/local/bin/lab-boot <<'END'
#!/bin/sh -e
cp /boot/default /run/kernel
cat /proc/sys/kernel/random/uuid | tee -a /boot/log >/run/boot_id
mount --bind /run/boot_id /proc/sys/kernel/random/boot_id
[ ! -e /proc/sysrq-trigger ] || mount --bind /dev/null /proc/sysrq-trigger
[ ! -e /boot/hosts ] || cat /boot/hosts >/etc/hosts
END
cat >/etc/systemd/system/lab-boot.service <<'END'
[Unit]
DefaultDependencies=no
Before=sysinit.target
[Service]
Type=oneshot
ExecStart=/usr/local/bin/lab-boot
[Install]
WantedBy=sysinit.target
END
chmod +x /usr/local/bin/uname /usr/local/bin/lab-boot
systemctl --quiet enable lab-boot
cp /etc/hosts /boot/hosts
touch /boot/vmlinuz-1.0 /boot/log
echo 1.0 | tee /boot/default >/run/kernel
"""
NEW_KERNEL, AS_DEFAULT = "touch /boot/vmlinuz-2.0", "echo 2.0 >/boot/default"
KERNEL_AND_BOOTS = "echo $(uname -r) $(wc -l </boot/log)"
