#!/bin/bash
# Builds localhost/upstep-site, the image of the site lab's hosts. Does nothing when it is up to date.
set -euo pipefail
cd "$(dirname "$0")"
. ../layers.sh

build localhost/upstep-site-packages Containerfile.packages "$(digest Containerfile.packages)" --network=host
mapfile -t files < <(find root -type f | sort)
build localhost/upstep-site Containerfile "$(digest Containerfile* "${files[@]}")" --network=none
