---
# Copy this folder to molecule/default beside your templates. Edit inventory.yml and tests/.
prerun: false
dependency:
  name: galaxy
  enabled: false
ansible:
  executor:
    backend: ansible-playbook
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_SCENARIO_DIRECTORY}/inventory.yml
verifier:
  name: testinfra
scenario:
  test_sequence: [create, prepare, converge, idempotence, verify, destroy]
