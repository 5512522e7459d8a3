#!/bin/bash
# Prints the package index that pip is set to use on this machine, for tools that do not read pip's settings.
set -euo pipefail
cd "$(dirname "$0")/.."

for section in :env: install global; do
  .venvs/uv/bin/pip config get "$section.index-url" 2>/dev/null && exit
done
echo https://pypi.org/simple
