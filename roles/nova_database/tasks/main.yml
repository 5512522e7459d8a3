---
- name: Run a database step once, on the first host that claims it
  when: not ansible_check_mode
  block:
    - name: Find how nova is called here
      ansible.builtin.include_role:
        name: upstep.openstack.nova_host
      vars:
        nova_host_manage: "{{ nova_database_manage }}"
      when: nova_host_facts is undefined

    - name: Claim the step, unless another host has
      upstep.openstack.nova:
        operation: claim_step
      delegate_to: "{{ nova_database_record_host }}"
      register: __nova_database_claim

    - name: Run the step on the host that holds the claim
      when: __nova_database_claim.is_mine
      block:
        - name: Run the step {{ nova_database_step }}
          ansible.builtin.include_tasks: "{{ nova_database_step }}.yml"

        - name: Record that the step is done
          ansible.builtin.copy:
            dest: "{{ __nova_database_claim.path }}"
            content: "{{ __nova_database_claim.when_done | to_json }}"
            mode: "0600"
          delegate_to: "{{ nova_database_record_host }}"

    - name: Make sure that some host has finished the step
      upstep.openstack.nova:
        operation: claim_step
        expect_done: true
      delegate_to: "{{ nova_database_record_host }}"
