---
namespace: upstep
name: openstack
version: 0.3.0
readme: README.md
authors: [The Upstep maintainers]
description: Rolling OpenStack upgrades from TripleO's Heat templates, with Ansible alone
license: [GPL-3.0-or-later]
tags: [cloud, openstack, tripleo, upgrade]
dependencies:
  # From 12 on, its modules do not run on RHEL 7 and 8, and Galaxy has no bound that follows the core.
  community.general: ">=8.0.0,<12.0.0"
# Galaxy refuses a collection without this key. Set the real address before publishing.
repository: https://example.invalid/upstep
build_ignore:
  - .*
  - "*venv*"
  - benchmarks
  - dist
  - lab
  - molecule
  - scripts
  - tests
  - Makefile
  - pyproject.toml
  - requirements.lock
  - upstep-runs
  - upstep-report.json
