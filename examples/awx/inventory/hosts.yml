---
# Replace this with your own inventory. Each role of the roles file needs a group of its name.
Controller:
  hosts:
    controller-[0:2].example.com:
Compute:
  hosts:
    compute-[0:5].example.com:

# The limits of the workflow's jobs. The cells must not overlap, and every compute must be in one.
control_plane:
  children:
    Controller:
canary:
  hosts:
    compute-0.example.com:
cell1:
  hosts:
    compute-[0:2].example.com:
cell2:
  hosts:
    compute-[3:5].example.com:
