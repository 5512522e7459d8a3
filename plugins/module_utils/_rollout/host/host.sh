# All that Upstep itself does on a host: host.sh OPERATION FOLDER [ARGUMENT...]
# POSIX sh, so that it asks nothing of the host's Python. The caller sets $content, which may be secret.
# shellcheck shell=sh disable=SC2154
set -eu
umask 077
operation=$1 folder=$2
shift 2

show() {
    if [ -e "$1" ]; then
        encoded=$(base64 <"$1")
        echo "$(printf %s "$encoded" | tr -d '\n'):${1##*/}"
    fi
}

# Space is set aside, so that a step that has filled the disk can still be recorded as done.
reserve() {
    dd if=/dev/urandom of="$folder/reserve" bs=1024 count=256 2>/dev/null
}

stage() {
    printf '%s\n' "$content" | dd of="$1" conv=fsync 2>/dev/null
}

unlock() {
    rm -f "$folder/reserve" "$folder/stop" "$folder/lock"
}

holds_lock() {
    grep -qF "$1" "$folder/lock" 2>/dev/null
}

case $operation in
read)
    # Containers share the boot, and not the table of processes.
    machine="$(cat /proc/sys/kernel/random/boot_id) $(readlink /proc/self/ns/pid || true)"
    echo "$(printf %s "$machine" | base64 | tr -d '\n'):machine"
    # A folder that cannot be read must not pass for an empty one.
    if ! listing=$(LC_ALL=C ls "$folder/" 2>&1); then
        case $listing in *"No such file"*) exit 0 ;; esac
        echo "$listing" >&2
        exit 1
    fi
    for file in "$folder/lock" "$folder/stop" "$folder"/journal-*.json; do show "$file"; done
    ;;
lock) # TOKEN TAKE_OVER JOURNAL
    mkdir -p "$folder"
    case $2 in yes | no) ;; *) if holds_lock "$2"; then set -- "$1" yes "$3"; fi ;; esac
    trap 'rm -f "$folder/lock.$1"' EXIT
    if ! stage "$folder/lock.$1" || ! { [ -e "$folder/lock" ] && [ "$2" != yes ] || reserve; }; then
        rm -f "$folder/reserve"
        echo "$folder is full, or cannot be written to" >&2
        exit 1
    fi
    if [ "$2" = yes ] || [ ! -e "$folder/lock" ]; then rm -f "$folder/stop"; fi
    if [ "$2" = yes ]; then
        mv -f "$folder/lock.$1" "$folder/lock"
    elif ! ln "$folder/lock.$1" "$folder/lock" 2>/dev/null && [ ! -e "$folder/lock" ]; then
        echo "cannot make a hard link in $folder" >&2
        exit 1
    fi
    show "$folder/lock"
    show "$folder/$3"
    ;;
write) # TOKEN JOURNAL RELEASE
    if ! holds_lock "$1"; then
        # The last write is sent again if its answer was lost.
        if [ "$3" = yes ] && [ "$(cat "$folder/$2" 2>/dev/null)" = "$content" ]; then exit 0; fi
        echo "another run has taken the lock in $folder" >&2
        exit 1
    fi
    if ! stage "$folder/.$2"; then
        rm -f "$folder/reserve"
        echo full
        if ! stage "$folder/.$2"; then
            rm -f "$folder/.$2"
            echo "$folder is full, or cannot be written to" >&2
            exit 1
        fi
    fi
    mv -f "$folder/.$2" "$folder/$2"
    show "$folder/stop"
    if [ "$3" = yes ]; then unlock; fi
    ;;
commands) # TOKEN SECONDS
    # A daemon that a task has started inherits the mark. Only the task's own shell has it on its command line.
    left=$2
    while :; do
        found=$(grep -ls "UPSTEP_RUN[=]$1" /proc/[0-9]*/cmdline || true)
        # shellcheck disable=SC2013
        for job in $(grep -ls 'async[_]wrapper' /proc/[0-9]*/cmdline); do
            if grep -qs "UPSTEP_RUN[=]$1" "${job%/*}/environ"; then found="$found $job"; fi
        done
        if [ -z "$found" ] || [ "$left" -le 0 ]; then break; fi
        left=$((left - 1))
        sleep 1
    done
    for file in $found; do basename "${file%/*}"; done
    ;;
stop)
    if [ -e "$folder/lock" ]; then
        stage "$folder/.stop"
        mv -f "$folder/.stop" "$folder/stop"
        echo asked
    fi
    ;;
others) # TITLE=UNIT...
    told='' names=''
    for engine in podman docker; do
        if command -v $engine >/dev/null && running=$(timeout 20 $engine ps --format '{{.Names}}' 2>/dev/null); then
            told=yes names="$names $running"
        fi
    done
    # shellcheck disable=SC2086
    if [ "$told" ]; then echo container $names; fi
    clusters=''
    for cluster; do
        if systemctl is-active --quiet "${cluster#*=}" 2>/dev/null; then clusters="$clusters ${cluster%%=*}"; fi
    done
    if [ "$clusters" ]; then echo "cluster$clusters"; fi
    ;;
pull) # IMAGE ENGINE IF_MISSING
    engine=${2:-$(command -v podman || echo docker)}
    if ! command -v "$engine" >/dev/null; then
        echo absent
    elif [ "$3" = yes ] && "$engine" inspect --type image "$1" >/dev/null 2>&1; then
        echo there
    elif said=$("$engine" pull -- "$1" 2>&1 </dev/null); then
        echo there
    else
        printf '%s\nfailed\n' "$said" | tail -n 3
    fi
    ;;
repositories)
    # With skip_if_unavailable, an update from a dead repository succeeds and changes nothing.
    set -- --quiet --setopt=skip_if_unavailable=0 '--setopt=*.skip_if_unavailable=0' makecache
    if command -v dnf >/dev/null; then
        said=$(dnf "$@" --refresh 2>&1 </dev/null) || echo "${said:-dnf fails}"
    elif command -v yum >/dev/null; then
        said=$(yum --quiet clean expire-cache 2>&1 && yum "$@" fast 2>&1 </dev/null) || echo "${said:-yum fails}"
    fi
    ;;
keep)
    # dnf deletes the downloads on this list after its next transaction, whatever that installs.
    rm -f /var/cache/dnf/tempfiles.json
    ;;
space)
    for path in / /usr /var /var/cache /var/lib/containers /var/lib/docker; do
        if [ -d $path ]; then df -Pk $path | tail -n 1; fi
    done
    ;;
release) # TOKEN
    if holds_lock "$1"; then unlock; fi
    ;;
units) # UNIT...
    if ! active=$(systemctl list-units --state=active,activating,reloading --no-legend --plain --full 2>&1); then
        if [ ! -d /run/systemd/system ]; then exit 0; fi
        echo "$active" >&2
        exit 1
    fi
    echo "$active" | while read -r name _; do echo "active $name"; done
    for unit; do
        echo "unit $unit"
        systemctl show -p Id -p LoadState -p ActiveState -p UnitFileState -p InactiveExitTimestampMonotonic \
            -- "$unit" 2>/dev/null || true
    done
    ;;
esac
