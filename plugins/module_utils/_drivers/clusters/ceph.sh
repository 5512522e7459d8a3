# Runs ceph against the cluster whose monitor is here: ceph.sh ARGUMENT...
# shellcheck shell=sh
for monitor in /var/lib/ceph/*/mon.*; do
    # cephadm's monitor has no admin key in its container.
    if [ -e "$monitor/unit.image" ] && command -v cephadm >/dev/null; then
        home=${monitor%/*}
        fsid=${home##*/}
        # shellcheck disable=SC2013
        for config in $(grep -ls "$fsid" "$home"/config/*.conf /etc/ceph/*.conf); do
            keyring=${config%.conf}.client.admin.keyring
            [ -e "$keyring" ] || continue
            exec cephadm --image "$(cat "$monitor/unit.image")" \
                shell --fsid "$fsid" --config "$config" --keyring "$keyring" -- ceph "$@"
        done
        echo "No admin keyring of the cluster $fsid is in /etc/ceph." >&2
        exit 1
    fi
done
# A monitor's folder is CLUSTER-HOST, and either name may have hyphens.
for config in /etc/ceph/*.conf; do
    cluster=$(basename "$config" .conf)
    if [ -d "/var/lib/ceph/mon/$cluster-$(hostname -s)" ] || [ -d "/var/lib/ceph/mon/$cluster-$(hostname)" ]; then
        exec ceph --cluster "$cluster" "$@"
    fi
done
exec ceph "$@"
