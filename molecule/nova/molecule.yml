---
# A real nova, upgraded from 26 to 27 under load. lab/nova/build.sh makes its image; see docs/nova.md.
scenario:
  test_sequence: [create, prepare, converge, verify, destroy]
verifier:
  options:
    # The tests go on with one upgrade, so after a failure the rest would say nothing.
    exitfirst: true
    durations: "10"
    s: true
