---
# For ansible-builder. Copy Upstep's Galaxy tarball to upstep.tar.gz in this folder first.
# Python and system packages follow from the collection's meta/execution-environment.yml.
version: 3

images:
  base_image:
    name: debian:12

options:
  package_manager_path: /usr/bin/apt-get
  # Debian's Python has no ensurepip.
  skip_pip_install: true

dependencies:
  ansible_core:
    # The last core that manages RHEL 7 and 8.
    package_pip: ansible-core>=2.16,<2.17
  ansible_runner:
    package_pip: ansible-runner
  galaxy:
    collections:
      - name: upstep.tar.gz
        type: file
      # Later ones need a newer core. Add here the collections that your templates' tasks use.
      - name: community.general
        version: <12

additional_build_files:
  - src: upstep.tar.gz
    dest: .

additional_build_steps:
  prepend_base:
    - RUN apt-get update && apt-get install --yes --no-install-recommends python3-pip python3-venv
