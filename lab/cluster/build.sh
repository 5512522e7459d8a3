#!/bin/bash
# Builds localhost/upstep-cluster, the image of the cluster lab's hosts. Does nothing when it is up to date.
set -euo pipefail
cd "$(dirname "$0")"
. ../layers.sh

build localhost/upstep-cluster-packages Containerfile.packages "$(digest Containerfile.packages)" --network=host
mapfile -t files < <(find root -type f -not -name '*.pyc' | sort)
build localhost/upstep-cluster Containerfile "$(digest Containerfile* "${files[@]}")" --network=none
