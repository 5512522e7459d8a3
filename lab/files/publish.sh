#!/bin/sh
# Runs in a container as `lab-publish VERSION`: makes that version of lab-package all that apt can see.
set -eu

tree=$(mktemp -d)
mkdir -p "$tree/DEBIAN" /srv/packages
chmod 755 "$tree" "$tree/DEBIAN"
cat >"$tree/DEBIAN/control" <<EOF
Package: lab-package
Version: $1
Architecture: all
Maintainer: The Upstep maintainers
Description: Something to upgrade
EOF

cd /srv/packages
dpkg-deb --build "$tree" lab-package.deb
cat "$tree/DEBIAN/control" - >Packages <<EOF
Filename: ./lab-package.deb
Size: $(wc -c <lab-package.deb)
SHA256: $(sha256sum <lab-package.deb | cut -d' ' -f1)
EOF

# apt compares times to the second, and would miss two versions published within one.
rm -rf "$tree" /etc/apt/sources.list.d/* /var/lib/apt/lists/*
echo 'deb [trusted=yes] file:/srv/packages ./' >/etc/apt/sources.list
