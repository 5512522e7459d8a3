---
__package_update_identifier: "{{ '' if package_update_identifier is none else package_update_identifier | trim }}"
# Hashed, because an identifier may be any text.
__package_update_marker: >-
  {{ lookup('upstep.openstack.setting', 'upstep_state_dir') }}/package-update-{{
     __package_update_identifier | string | hash('sha256') }}.json
__package_update_packages: "{{ package_update_packages | upstep.openstack.listed }}"
