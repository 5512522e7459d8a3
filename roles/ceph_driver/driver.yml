---
services: [ceph_mon, ceph_osd, ceph_mgr, ceph_mds]
order: 40
guards: [ceph_mon, ceph_osd]
