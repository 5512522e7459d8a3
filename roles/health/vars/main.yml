---
__health_units: "{{ health_units | upstep.openstack.listed }}"
# To timeout(1), zero means never.
__health_timeout: "{{ [health_timeout | int, 1] | max }}"
