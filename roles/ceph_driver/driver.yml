---
services: [ceph_mon, ceph_osd]
order: 40
guards: [ceph_mon, ceph_osd]
