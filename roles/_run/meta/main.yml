---
dependencies: []
# Step files and hooks inherit this. Without it a collection's role does not search the operator's library/,
# and pacemaker_resource would be community.general's.
collections: [ansible.legacy]
