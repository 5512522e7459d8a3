---
- name: Wait until Galera can spare the host
  upstep.openstack.cluster:
    driver: galera
    operation: ready
    member: "{{ item }}"
  delegate_to: "{{ item }}"
  loop: "{{ __galera_driver.asks }}"
