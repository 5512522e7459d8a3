#!/bin/bash
# Usage: system-packages.sh python|containers|browser
# Installs the system packages that are missing for that purpose, saying so first.
set -euo pipefail
PATH=$PATH:/usr/sbin

missing=()
need() { "${@:2}" &>/dev/null || missing+=("$1"); }

case $1 in
  python) need python3-venv python3 -c 'import ensurepip' ;;
  browser)
    need chromium command -v chromium
    need poppler-utils command -v pdftotext
    ;;
  containers)
    need podman command -v podman
    need runc command -v runc
    need aardvark-dns compgen -G '/usr/lib*/podman/aardvark-dns'
    need iptables command -v iptables
    need openssh-client command -v ssh-keygen
    ((EUID == 0)) || need uidmap command -v newuidmap
    if [[ -z ${UPSTEP_IMAGE:-} ]]; then
      need mmdebstrap command -v mmdebstrap
      need debian-archive-keyring test -e /usr/share/keyrings/debian-archive-keyring.gpg
    fi
    ;;
esac
((${#missing[@]})) || exit 0

if ! command -v apt-get >/dev/null; then
  echo "Install these (Debian's names), then run this again: ${missing[*]}" >&2
  echo "In place of mmdebstrap and its keyring, UPSTEP_IMAGE can name an image: see lab/README.md." >&2
  exit 1
fi

sudo=()
((EUID == 0)) || sudo=(sudo)
if ((EUID != 0)) && ! command -v sudo >/dev/null; then
  echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
  exit 1
fi
echo "Installing with ${sudo[*]:+sudo }apt-get: ${missing[*]}" >&2
# One unreachable source of many fails the update; the install says whether it mattered.
"${sudo[@]}" apt-get update -qq || true
"${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq "${missing[@]}" >/dev/null
