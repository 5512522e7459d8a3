#!/bin/bash
# Builds localhost/upstep-nova, the one image of the nova lab. Does nothing when it is up to date.
set -euo pipefail
cd "$(dirname "$0")"
export CONTAINERS_CONF=${CONTAINERS_CONF:-$PWD/../containers.conf}

# build IMAGE CONTAINERFILE RECIPE [OPTION...]: builds unless the image already carries that recipe.
build() {
  [[ -z $(podman images --quiet --filter "reference=$1" --filter "label=upstep.nova=$3") ]] || return 0
  podman build --pull=never --layers=false --label "upstep.nova=$3" --tag "$1" --file "$2" "${@:4}" .
}
digest() { cat "$@" | sha256sum | cut -c1-16; }

UPSTEP_IMAGE='' ../build-base.sh
# pip trusts what this machine trusts, so that it also works behind a TLS proxy.
build localhost/upstep-nova-packages Containerfile.packages "$(digest Containerfile.packages)" \
  --network=host --volume /etc/ssl/certs/ca-certificates.crt:/run/ca.crt:ro
mapfile -t files < <(find root -type f ! -name '*.pyc' | sort)
build localhost/upstep-nova Containerfile "$(digest Containerfile* "${files[@]}")" --network=none
