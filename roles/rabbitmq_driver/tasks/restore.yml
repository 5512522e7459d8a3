---
- name: Revive the node, if Upstep drained it
  upstep.openstack.cluster:
    driver: rabbitmq
    operation: undo
  register: __rabbitmq_driver_undone

- name: Take that out of the journal
  upstep.openstack.driver_change:
    driver: rabbitmq
    changes: "{{ __rabbitmq_driver_undone.changes }}"
    state: absent
