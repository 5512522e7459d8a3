---
services: [pacemaker]
# It manages the other clusters, so it leaves after them.
order: 50
# The unit that runs while a host is in the cluster.
in_cluster: {Pacemaker: pacemaker}
guards: []
