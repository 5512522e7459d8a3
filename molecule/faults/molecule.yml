---
# The tests start every run themselves. UPSTEP_FAULTS=all injects every fault; the default is a short form.
scenario:
  test_sequence: [create, verify, destroy]
