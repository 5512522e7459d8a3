#!/bin/bash
# Mends the tripleo-ansible in the working directory, as far as the lab needs it on the newest ansible-core.
set -euo pipefail

# ansible.netcommon has dropped the address filters, which ansible.utils has.
sed -i 's/ansible\.netcommon\.ipwrap/ansible.utils.ipwrap/g' roles/tripleo_hieradata/templates/net_ip_map.j2

# Python 3.12 has dropped `imp`.
sed -i -e 's/^import imp$/from importlib.machinery import SourceFileLoader/' \
  -e '/^PKG = imp.load_source($/,/^)$/{s/imp.load_source/SourceFileLoader/;s/^)$/).load_module()/}' plugins/action/package.py

# Since ansible-core 2.19, text that a plugin reads is not rendered unless the plugin says so.
sed -i -e '/^import yaml$/a from ansible.template import trust_as_template' \
  -e 's/data = template_file.read()/data = trust_as_template(template_file.read())/' plugins/action/container_systemd.py
