---
# molecule merges this into every scenario. A scenario needs only inventory.yml, converge.yml and tests/.
# Its prerun would install a copy of the collection, which then hides the checkout's editable one.
prerun: false
dependency:
  name: galaxy
  enabled: false
ansible:
  env:
    ANSIBLE_PIPELINING: "true"
    CONTAINERS_CONF: ${MOLECULE_PROJECT_DIRECTORY}/lab/containers.conf
  executor:
    backend: ansible-playbook
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_SCENARIO_DIRECTORY}/inventory.yml
  playbooks:
    create: ${MOLECULE_PROJECT_DIRECTORY}/lab/create.yml
    destroy: ${MOLECULE_PROJECT_DIRECTORY}/lab/destroy.yml
verifier:
  name: testinfra
  env:
    CONTAINERS_CONF: ${MOLECULE_PROJECT_DIRECTORY}/lab/containers.conf
scenario:
  test_sequence: [create, converge, idempotence, verify, destroy]
