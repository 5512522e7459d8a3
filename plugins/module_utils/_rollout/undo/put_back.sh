# Takes a host back: put_back.sh OPERATION [ARGUMENT...]
# POSIX sh. It fails with the cause on standard error.
# shellcheck shell=sh disable=SC2154,SC2086
set -uf
export LC_ALL=C
operation=$1
shift

roll_back() { # MANAGER TRANSACTION OPTION...
    manager=$1 transaction=$2
    shift 2
    "$manager" --assumeyes "$@" history rollback "$transaction" 2>&1
}

fail() {
    # From the first error on, or else the end.
    printf '%s\n' "$1" | sed -n '/^Error/,$p' | head -n 20 | grep . >&2 || printf '%s\n' "$1" | tail -n 6 >&2
    exit 1
}

fetch() { # ENGINE ID SOURCE...
    engine=$1 id=$2 said='No registry is known to have it.'
    shift 2
    for source in "$@" ''; do
        if "$engine" inspect --type image "$id" >/dev/null 2>&1; then return; fi
        [ "$source" ] || fail "$said"
        if said=$("$engine" pull -- "$source" 2>&1); then said="$source is now another image."; fi
    done
}

put_back() { # MANAGER TRANSACTION: with lines of ENGINE ID NAME in $tags, and the units in $clusters and $units
    if [ "$1" ]; then
        # As in the update, a cluster's own packages do not change under it.
        for unit in $clusters; do systemctl stop "$unit" || exit; done
        said=$(roll_back "$1" "$2") || fail "$said"
        if [ -d /run/systemd/system ]; then systemctl daemon-reload; fi
        for unit in $units; do systemctl try-restart "$unit"; done
    fi
    # Converge needs some of these, such as docker. One that will not start is for converge and the gate.
    for unit in $units; do systemctl start "$unit"; done
    printf '%s\n' "$tags" | while read -r engine id name; do
        [ -z "$name" ] || "$engine" tag "$id" "$name" </dev/null || exit
    done || exit
    for unit in $clusters; do systemctl start "$unit" || exit; done
}

case $operation in
download) # MANAGER TRANSACTION
    "$1" --quiet clean expire-cache
    said=$(roll_back "$1" "$2" --downloadonly) || fail "$said"
    # yum passes over a package that it cannot find, and names it only above its table.
    printf '%s\n' "$said" | sed -n '/^Dependencies [Rr]esolved/,$p'
    ;;
fetch) fetch "$@" ;;
put_back) put_back "$@" ;;
esac </dev/null
