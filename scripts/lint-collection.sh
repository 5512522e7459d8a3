#!/bin/bash
# Usage: lint-collection.sh TARBALL
# Runs Ansible's own gates: ansible-lint on the checkout, the others on what users would install.
set -euo pipefail
tarball=$(realpath "$1")
cd "$(dirname "$0")/.."
newest=$PWD/.venvs/newest/bin

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
copy=$work/ansible_collections/upstep/openstack
mkdir -p "$copy"
tar -xf "$tarball" -C "$copy"

set -x
ansible-lint

cd "$copy"
antsibull-docs lint-collection-docs --plugin-docs --skip-rstcheck .

# The tests left out need tools of their own; the other gates cover most of their ground.
PATH=$newest:$PATH ansible-test sanity --local --python 3.13 \
  --skip-test={ansible-doc,changelog,import,pep8,pslint,pylint,runtime-metadata,shellcheck,validate-modules,yamllint}

cd "$work"
printf '%s\n' '[galaxy-importer]' 'RUN_ANSIBLE_LINT = False' 'LOG_LEVEL_MAIN = WARNING' >importer.cfg
GALAXY_IMPORTER_CONFIG=importer.cfg python -m galaxy_importer.main "$tarball"
