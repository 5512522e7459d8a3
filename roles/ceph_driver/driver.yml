---
variables:
  - upstep_ceph_exec
guards: [ceph_mon, ceph_osd]
