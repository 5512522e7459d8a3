#!/bin/bash
# Usage: lint-collection.sh TARBALL
# Runs Ansible's own gates: ansible-lint on the checkout, the others on what users would install.
set -euo pipefail
tarball=$(realpath "$1")
cd "$(dirname "$0")/.."
newest=$PWD/.venvs/newest/bin

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# These tools install copies of the collection. In ~/.ansible, one would hide the editable install.
export ANSIBLE_HOME=$work/home
copy=$work/ansible_collections/upstep/openstack
mkdir -p "$copy"
tar -xf "$tarball" -C "$copy"

set -x
ansible-lint

cd "$copy"
antsibull-docs lint-collection-docs --plugin-docs --skip-rstcheck .

# The tests left out download tools of their own; ruff and ansible-lint cover most of their ground.
PATH=$newest:$PATH ansible-test sanity --local --python 3.13 \
  --skip-test={changelog,import,pep8,pylint,runtime-metadata,validate-modules,yamllint}

cd "$work"
printf '%s\n' '[galaxy-importer]' 'RUN_ANSIBLE_LINT = False' 'LOG_LEVEL_MAIN = WARNING' >importer.cfg
GALAXY_IMPORTER_CONFIG=importer.cfg python -m galaxy_importer.main "$tarball"
