# Runs a cluster's tool where its service is: tool.sh CONTAINER MARKER INSTALLED NEARER [COMMAND...]
#   CONTAINER  a regular expression for the name of the service's container
#   MARKER     a path that exists if the service belongs in a container here
#   INSTALLED  a shell test that the service and its tool are on the host itself
#   NEARER     a shell test that the host can reach the service without entering its container, which is slow
# The last line says how it went: an exit status, or "stopped", "unknown" or "absent".
# shellcheck shell=sh
container=$1 marker=$2 installed=$3 nearer=$4
shift 4
PATH=$PATH:/usr/sbin:/sbin

run() {
    timeout 180 "$@" </dev/null
    printf '\n%s\n' "$?"
    exit 0
}

if eval "$nearer" >/dev/null 2>&1; then run "$@"; fi
verdict=unknown
for engine in podman docker; do
    if [ "$container" ] && command -v $engine >/dev/null &&
        names=$(timeout 30 $engine ps --format '{{.Names}}' 2>/dev/null); then
        verdict=stopped
        name=$(echo "$names" | grep -Ex "$container" | head -n 1)
        if [ "$name" ]; then run $engine exec --user root "$name" "$@"; fi
    fi
done
if [ -e "$marker" ]; then
    echo $verdict
elif eval "$installed" >/dev/null 2>&1; then
    run "$@"
else
    echo absent
fi
