#!/bin/bash
# Usage: find-python.sh NAME, such as python3.13. Prints the interpreter's path.
# Looks on PATH and in pyenv; failing that, installs it with uv or from conda-forge.
set -euo pipefail
cd "$(dirname "$0")/.."

version=${1#python}
conda=.venvs/conda-$version

# Running it tells a pyenv shim that is not selected from a real interpreter.
find_installed() {
  for python in "$1" "${PYENV_ROOT:-$HOME/.pyenv}/versions/$version".*/bin/python "$conda/bin/python"; do
    "$python" -c 'import os, sys; print(os.path.realpath(sys.executable))' 2>/dev/null && return
  done
  return 1
}

find_installed "$1" && exit
echo "$1 is not installed: fetching it." >&2
.venvs/uv/bin/uv python install --no-bin "$version" >&2 && exec .venvs/uv/bin/uv python find --managed-python "$version"
micromamba create --yes --quiet --prefix "$PWD/$conda" --channel conda-forge "python=$version" >&2 &&
  find_installed "$1" && exit
echo "Could not get $1 with uv or micromamba. Install it and put it on PATH." >&2
exit 1
