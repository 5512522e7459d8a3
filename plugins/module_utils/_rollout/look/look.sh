# Looks at a host: look.sh OPERATION FOLDER [ARGUMENT...]
# POSIX sh. The answer is lines of fields parted by tabs, in base64, since names and logs may hold any bytes.
# Checksums stay in files that only root reads: that of a short secret would let a reader guess it.
# shellcheck shell=sh disable=SC2154,SC2086,SC2046,SC2016
set -u
umask 077
export LC_ALL=C
operation=$1 folder=$2
shift 2
tab=$(printf '\t')

has() {
    command -v "$1" >/dev/null
}

syslog() {
    if [ "$1" ] && has logger; then logger -t upstep -- "$1" 2>/dev/null; fi
    return 0
}

kernels() {
    printf 'boot\t%s\nkernel\t%s\n' "$(cat /proc/sys/kernel/random/boot_id)" "$(uname -r)"
    for image in /boot/vmlinuz-* /lib/modules/*/vmlinuz; do
        if [ -e "$image" ]; then printf 'installed\t%s\n' "$image"; fi
    done
    if [ -e /run/reboot-required ]; then echo reboot-required; fi
}

listed() { # TYPE
    listing=$(systemctl list-units --type="$1" --no-legend --plain --full) || return
    printf '%s\n' "$listing" | awk -v end="[.]$1\$" '$1 ~ end { print $1; next } $2 ~ end { print $2 }'
}

# Up to Train, a timer runs a container's health check, and podman knows nothing of it.
timed_checks() {
    listed timer | sed -n 's/^\(tripleo_.*_healthcheck\)\.timer$/\1.service/p'
}

units() ( # UNIT...: asked about even if they do not run
    [ -d /run/systemd/system ] || return 0
    set -f
    # systemd 219 ignores the properties that it lacks.
    if names=$(listed service) && shown=$(systemctl show -p Id,Names,LoadState,ActiveState,SubState,UnitFileState \
        -p Type,Result,NRestarts,Transient,TriggeredBy,BusName,StopWhenUnneeded \
        -p RequiredBy,WantedBy,ExecMainStartTimestampMonotonic,ExecMainExitTimestampMonotonic \
        -p ActiveEnterTimestampMonotonic -- $(printf '%s\n' $names $(timed_checks) "$@" | sort -u)); then
        printf '%s\n\n' "$shown" | awk '$0 != "" { line = line "\t" $0; next } { print "unit" line; line = "" }'
        printf 'system\t%s\n' "$(systemctl is-system-running)"
    else
        printf 'silent\tsystemctl\n'
    fi
    sh -c "$runs_units" 2>/dev/null | sed "s/^/resource$tab/"
)

# The engines print a value on each line. Format strings differ between releases, and the whole holds passwords.
picked() { # ENGINE
    awk -v engine="$1" '
    /^[ \t]*[]}],?$/ { if (--depth == 1) { print "container\tengine=\"" engine "\"" line; line = "" } next }
    { key = $1; gsub(/[":]/, "", key) }
    /[[{]$/ { depth++; path[depth] = depth > 2 ? path[depth - 1] key "." : ""; next }
    (path[depth] key) ~ /^(Name|Image|ImageName|RestartCount|Config.Image|Config.Labels.PODMAN_SYSTEMD_UNIT|HostConfig.RestartPolicy.Name|State.(Status|ExitCode|StartedAt|Health(check)?.(Status|FailingStreak)))$/ {
        value = $0; sub(/^[^:]*: */, "", value); sub(/,$/, "", value); line = line "\t" path[depth] key "=" value
    }'
}

inspect() { # ENGINE
    # To ask would start a docker that was stopped on purpose, through its socket.
    if [ "$1" = docker ] && systemctl show -p LoadState,ActiveState docker.service 2>/dev/null |
        grep -cxE 'LoadState=loaded|ActiveState=(inactive|failed)' | grep -qx 2; then return 1; fi
    # A container may go between the two commands.
    for _ in 1 2 3; do
        ids=$(timeout 60 "$1" ps -aq 2>/dev/null) || return
        [ "$ids" ] || return 0
        if found=$(timeout 60 "$1" inspect --type container $ids 2>/dev/null); then
            printf '%s\n' "$found" | picked "$1"
            return
        fi
    done
    return 1
}

services() { # UNIT...
    kernels
    units "$@"
    for engine in podman docker; do
        if has $engine; then inspect $engine || printf 'silent\t%s\n' $engine; fi
    done
    printf 'clock\t%s\t%s\n' "$(date +%s.%N)" "$(cut -d' ' -f1 /proc/uptime)"
    printf 'ephemeral\t%s\n' "$(cat /proc/sys/net/ipv4/ip_local_port_range)"
    for table in tcp tcp6 udp udp6; do
        [ ! -e /proc/net/$table ] || awk -v kind=${table%6} '$4 == (kind == "tcp" ? "0A" : "07") {
            sub(/.*:/, "", $2); print "port\t" kind "\t" $2 }' /proc/net/$table
    done | sort -u
}

# A result may date from before the update, and the next be minutes away.
run_health_checks() { # SERVICES
    if [ -d /run/systemd/system ]; then timed_checks | xargs -r -n 1 -P 4 timeout 60 systemctl start; fi
    printf '%s\n' "$1" | grep "^container${tab}engine=\"podman\".*State.Health[a-z]*.Status=\"[a-z]" |
        sed -n "s/.*${tab}Name=\"\([^\"]*\)\".*/\1/p" | xargs -r -n 1 -P 4 timeout 60 podman healthcheck run
} >/dev/null 2>&1

contents() {
    if has rpm; then
        rpm -qa --nodigest --nosignature --qf 'package\t%{NAME}.%{ARCH}\t%|EPOCH?{%{EPOCH}:}|%{VERSION}-%{RELEASE}\n' ||
            printf 'unlisted\trpm\n'
    fi
    if has dpkg-query; then
        { dpkg-query -W -f '${Status}\tpackage\t${binary:Package}\t${Version}\n' || printf '\tunlisted\tdpkg\n'; } |
            grep -vE '^[a-z ]* (config-files|not-installed)' | cut -f 2-
    fi
    # Left out: what a host rewrites by itself.
    find /etc/ /var/lib/config-data/ \( -path "$folder" -o -path '*/etc/lvm/archive' -o -path '*/etc/lvm/backup' \
        -o -path '*/etc/lvm/cache' -o -path /etc/.git -o -name ld.so.cache -o -name adjtime -o -name .updated \
        -o -name '*.lock' \) -prune -o -type f -print0 | xargs -0 -r sha256sum |
        awk '{ sum = $1; sub(/^[^ ]*  /, ""); gsub(/\t/, " "); print "file\t" $0 "\t" sum }'
} 2>/dev/null

way_back() { # FOLDER_DIGEST SERVICES
    printf 'back\t%s\n' "$1"
    if manager=$(command -v dnf || command -v yum); then
        timeout 120 "$manager" --noplugins history list |
            awk -F '|' -v name="${manager##*/}" '$1 + 0 > last { last = $1 + 0 } END { print "transaction\t" name "\t" last + 0 }'
    fi
    for engine in podman docker; do
        printf '%s\n' "$2" | sed -n "s/^container${tab}engine=\"$engine\".*${tab}Image=\"\([^\"]*\)\".*/\1/p" | sort -u |
            xargs -r timeout 60 $engine inspect --type image --format '{{.Id}}|{{.RepoTags}}|{{.RepoDigests}}' |
            tr -d '[]' | tr '|' '\t' | sed "s/^/image$tab$engine$tab/"
    done
    sh -c "$data_versions" | awk '{ print "data\t" $0 }'
} 2>/dev/null

changed_later() { # FILE HEADER CONTENTS: the packages that have changed since an update ended
    if [ "$killed_in" ]; then
        rpm -qa --nodigest --nosignature --qf '%{INSTALLTIME}\t%{NAME}.%{ARCH}\n' 2>/dev/null |
            awk -v end="$(stat -c %Y "$folder/$killed_in")" '$1 > end { print $2 }'
    elif [ "$(head -n 1 "$1" 2>/dev/null)" = "$2" ] && is_whole "$1"; then
        printf '%s\n' "$3" | differences "$1" | awk -F "$tab" '$2 == "package" { print $3 }'
    else
        printf '%s\n' "$3" | differences "${1%.*}.first" | awk -F "$tab" '$2 == "package" { print $3 }'
    fi
}

store() { # NAME TEXT
    if printf '%s\nsum\t%s\n' "$2" "$(printf '%s\n' "$2" | cksum)" | dd of="$folder/.$1" bs=64k conv=fsync 2>/dev/null &&
        mv -f "$folder/.$1" "$folder/$1"; then return; fi
    rm -f "$folder/.$1"
    echo full
}

is_whole() {
    [ "$(tail -n 1 "$1")" = "sum$tab$(sed '$d' "$1" | cksum)" ]
}

differences() { # FILE, against standard input
    awk -F "$tab" '
    function tell(side, line) { split(line, part, "\t"); print side "\t" part[1] "\t" part[2] "\t" (part[1] == "file" ? "" : part[3]) }
    $1 == "unlisted" { print }
    $1 != "package" && $1 != "file" { next }
    NR == FNR { old[$0]; next }
    $0 in old { kept[$0]; next }
    { tell("+", $0) }
    END { for (line in old) if (!(line in kept)) tell("-", line) }' "$1" -
}

past() { # TEXT: the last entry that has it also comes whole, with its changes
    echo '[history]'
    [ -e "$folder/history.jsonl" ] || return 0
    sed 's/, "changes": .*}$/}/; s/^/ /' "$folder/history.jsonl" && printf '\n[entry]\n' &&
        grep -aF -- "$1" "$folder/history.jsonl" | tail -n 1 | sed 's/^/ /'
}

answer() {
    case $operation in
    glance) # TEXT
        services
        past "$1"
        ;;
    past) # TEXT
        kernels
        past "$1"
        ;;
    announce) # TEXT
        syslog "$1"
        ;;
    remember) # TEXT, with the entry in $content
        syslog "$1"
        # A full disk may have cut the last line short.
        if [ -s "$folder/history.jsonl" ] && [ "$(tail -c 1 "$folder/history.jsonl")" ]; then
            echo >>"$folder/history.jsonl"
        fi
        printf '%s\n' "$content" | dd of="$folder/history.jsonl" bs=64k oflag=append conv=notrunc,fsync 2>/dev/null ||
            echo full
        ;;
    first) # NAME HEADER TEXT [FOLDER_DIGEST]: with the last, even if it is empty, it also has the way back
        syslog "$3"
        now=$(services)
        # dnf is slow to start, so the two go side by side.
        rest=$(
            if [ $# = 4 ]; then way_back "$4" "$now" & fi
            held=$(contents)
            wait
            printf '%s\n' "$held"
        )
        store "$1.first" "$(printf '%s\n' "$2" "$now" "$rest")"
        printf '%s\n' "$now"
        ;;
    last) # NAME HEADER WATCH UNIT...: with WATCH seconds, it looks at the services twice, that far apart
        name=$1 first=$folder/$1.first header=$2 watch=$3
        shift 3
        if [ ! -e "$first" ]; then
            first=''
        elif is_whole "$first"; then
            echo '[first]'
            grep -avE "^(package|file|sum)$tab" "$first"
            set -- "$@" $(sed -n "s/^unit.*${tab}Id=\([^$tab]*\).*/\1/p" "$first")
        else
            head -n 1 "$first" | sed "s/^/damaged$tab/"
            echo damaged
            return
        fi
        if [ "$watch" ]; then
            early=$(services "$@")
            printf '[early]\n%s\n' "$early"
            sleep "$watch" &
            run_health_checks "$early"
        fi
        held=$(contents)
        wait
        now=$(services "$@")
        printf '[now]\n%s\n[differences]\n' "$now"
        if [ "$first" ]; then printf '%s\n' "$held" | differences "$first"; fi
        if [ "$ending" ]; then
            store "$name.$ending" "$(printf '%s\n' "$header" "$now" "$held")"
        elif [ "$first" ]; then
            echo '[back]' && way_back '' ''
            echo '[later]' && changed_later "$folder/$name.last" "$header" "$held"
        fi
        ;;
    logs) # ENGINE:NAME...
        for service; do
            echo "[$service]"
            case $service in
            systemd:*) timeout 20 journalctl --quiet --no-pager -o cat -n 8 -u "${service#*:}" ;;
            *) timeout 20 "${service%%:*}" logs --tail 8 "${service#*:}" ;;
            esac 2>&1 | awk '{ print " " $0 }'
        done
        ;;
    esac
}

{ answer "$@" </dev/null && echo end; } | base64
