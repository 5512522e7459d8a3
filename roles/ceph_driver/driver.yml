---
services: [ceph_mon, ceph_osd]
order: 40
variables:
  - upstep_ceph_exec
guards: [ceph_mon, ceph_osd]
