#!/bin/bash
# Usage: venv.sh FOLDER GROUP [PYTHON]
# Installs a dependency group at its locked versions, and the collection as editable. Packages added by hand stay.
# The environment is made anew only when PYTHON is given and is another version than it has.
set -euo pipefail
cd "$(dirname "$0")/.."
venv=$1 group=$2 python=${3:-}

version() { "$1" -c 'import sys; print(sys.version_info[:2])' 2>/dev/null; }

uv=.venvs/uv/bin/uv
if ! "$uv" --version &>/dev/null; then
  python3 -m venv --clear .venvs/uv
  .venvs/uv/bin/pip install --quiet 'uv>=0.11'
fi

if ! present=$(version "$venv/bin/python") || [[ $python ]]; then
  python=$(scripts/find-python.sh "${python:-python3}")
  [[ $present == "$(version "$python")" ]] || "$uv" venv --quiet --clear --python "$python" "$venv"
fi

# As pip does for a wheel. Python may be set not to write bytecode as it goes.
"$venv/bin/python" -m compileall -qq plugins || true

inputs=$({ cat pyproject.toml requirements.lock && echo "$group $PWD"; } | sha256sum)
[[ $inputs != "$(cat "$venv/.inputs" 2>/dev/null)" ]] || exit 0

echo "Installing Python packages in $venv." >&2
export UV_DEFAULT_INDEX=${UV_DEFAULT_INDEX:-${UV_INDEX_URL:-$(scripts/pip-index.sh)}}
"$uv" pip install --quiet --python "$venv/bin/python" --constraint requirements.lock --group "$group" --editable .
# Where Python may not write bytecode, each of the tests' many Ansible runs would spend seconds compiling.
"$venv/bin/python" -W ignore -m compileall -qq -j0 -x '/(ansible_collections|ansible_test|tests|mypyc?)/' "$venv/lib" || true
echo "$inputs" >"$venv/.inputs"
