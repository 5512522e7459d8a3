#!/bin/bash
# Puts what an undercloud has into .venvs/tripleo, from PyPI. Does nothing when that is up to date.
#   published/ tripleo-ansible's roles and plugins
#   mended/    the same, mended for the newest ansible-core
#   python/    the libraries that those plugins import on the controller
#   templates/ Train's templates, for the scripts that the tree in ../shared lacks
set -euo pipefail
cd "$(dirname "$0")/../.."
lab=$PWD/lab/site dest=$PWD/.venvs/tripleo

recipe=$(cat "$lab"/{fetch-tripleo,mend-tripleo,paunch}.sh | sha256sum)
[[ $recipe != "$(cat "$dest/.recipe" 2>/dev/null)" ]] || exit 0

echo "Fetching tripleo-ansible into $dest." >&2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
rm -rf "$dest"
mkdir -p "$dest/templates"

# Only the source archive has the templates, and pip cannot read it with a later setuptools.
python3 -m venv "$work/venv"
pip() { "$work/venv/bin/pip" --quiet --disable-pip-version-check "$@"; }
pip install setuptools==60.10.0 pbr==5.11.1 wheel==0.45.1
pip download --no-deps --no-build-isolation --no-binary :all: --dest "$work" tripleo-heat-templates==11.6.0
tar -xf "$work"/tripleo-heat-templates-*.tar.gz --strip-components=1 -C "$dest/templates"

pip install --no-deps --target "$dest/python" netaddr==1.3.0 tenacity==9.1.2
pip install --no-deps --no-compile --target "$work/wheel" tripleo-ansible==6.0.0
mv "$work/wheel/share/ansible" "$dest/published"

# Train spells roles with hyphens, and this later release with underscores.
cd "$dest/published/roles"
for role in tripleo_*; do ln -s "$role" "${role//_/-}"; done

# This release has no paunch module, and Ansible wants even a skipped task's module to exist.
cp "$lab/paunch.sh" "$dest/published/plugins/modules/paunch"

cp -a "$dest/published" "$dest/mended"
cd "$dest/mended"
"$lab/mend-tripleo.sh"

echo "$recipe" >"$dest/.recipe"
