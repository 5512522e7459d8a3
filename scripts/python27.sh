#!/bin/bash
# Puts a Python 2.7 in .venvs/python27, which runs wherever a container mounts it.
set -euo pipefail
cd "$(dirname "$0")/.."
prefix=$PWD/.venvs/python27

[[ ! -x $prefix/bin/python2.7 ]] || exit 0
if ! command -v micromamba >/dev/null; then
  echo "micromamba is not on PATH, so there is no Python 2.7: the tests will use the containers' Python 3." >&2
  exit 0
fi
echo "Installing Python 2.7 from conda-forge in $prefix." >&2
micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge python=2.7
