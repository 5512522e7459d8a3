#!/bin/bash
# Usage: build.sh TARBALL
# Builds localhost/upstep-ee from the definition in examples/awx, with no container registry and no Galaxy.
set -euo pipefail
tarball=$(realpath "$1")
cd "$(dirname "$0")/../.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r examples/awx/image/. .venvs/oldest/lib/*/site-packages/ansible_collections/community/general "$work"
cp "$tarball" "$work/upstep.tar.gz"
cp /etc/ssl/certs/ca-certificates.crt "$work/ca.crt"

echo "Building localhost/upstep-ee with ansible-builder." >&2
podman build --quiet --pull=never --tag localhost/upstep-ee-base --file lab/awx/Containerfile \
  --build-arg "BASE=${UPSTEP_IMAGE:-localhost/upstep-base}" --build-arg "PIP_INDEX_URL=$(scripts/pip-index.sh)" "$work"
ansible-builder build --file "$work/execution-environment.yml" --context "$work/context" --tag localhost/upstep-ee \
  --container-runtime podman --extra-build-cli-args='--pull=never --network=host' \
  --build-arg EE_BASE_IMAGE=localhost/upstep-ee-base --build-arg ANSIBLE_GALAXY_CLI_COLLECTION_OPTS=--offline
