#!/bin/bash
# Builds localhost/upstep-nova, the one image of the nova lab. Does nothing when it is up to date.
set -euo pipefail
cd "$(dirname "$0")"
. ../layers.sh

# pip trusts what this machine trusts, so that it also works behind a TLS proxy.
build localhost/upstep-nova-packages Containerfile.packages "$(digest Containerfile.packages)" \
  --network=host --volume /etc/ssl/certs/ca-certificates.crt:/run/ca.crt:ro
mapfile -t files < <(find root -type f ! -name '*.pyc' | sort)
build localhost/upstep-nova Containerfile "$(digest Containerfile* "${files[@]}")" --network=none
