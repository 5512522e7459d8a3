#!/usr/bin/env bash
# Builds localhost/upstep-base, Debian 12 with systemd as PID 1, without a container registry.
# With UPSTEP_IMAGE set, pulls that image instead. Does nothing when the image is up to date.
set -euo pipefail

if [[ -n ${UPSTEP_IMAGE:-} ]]; then
  podman image exists "$UPSTEP_IMAGE" || podman pull "$UPSTEP_IMAGE"
  exit
fi

image=localhost/upstep-base
recipe=$(sha256sum <"$0" | cut -c1-16)
[[ -z $(podman images --quiet --filter "reference=$image" --filter "label=upstep.recipe=$recipe") ]] || exit 0

echo "Building $image with mmdebstrap (about a minute)." >&2
# A Debian host lends its mirror. On Ubuntu this is empty, and mmdebstrap takes Debian's default.
# shellcheck disable=SC2016
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sort -u | sed -n 1p)
# Through a file, not a pipe: podman would tag the half of an archive that a failed build leaves.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# shellcheck disable=SC2016
mmdebstrap --variant=minbase --keyring=/usr/share/keyrings/debian-archive-keyring.gpg \
  --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/man/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
  --include=systemd,systemd-sysv,dbus,python3,python3-apt,openssh-server,sudo,procps,iproute2,ca-certificates,curl \
  --customize-hook='chroot "$1" systemctl mask getty.target console-getty.service apt-daily.timer apt-daily-upgrade.timer e2scrub_reap.service e2scrub_all.timer fstrim.timer' \
  bookworm - ${mirror:+"$mirror"} >"$work/root.tar"
podman import --quiet --change 'CMD ["/sbin/init"]' --change 'STOPSIGNAL SIGRTMIN+3' \
  --change "LABEL upstep.recipe=$recipe" "$work/root.tar" "$image"
