---
# No `when` on the block: the included tasks would inherit it.
- name: Run one stage
  become: "{{ __upstep_become }}"
  block:
    - name: See whether the host is due for {{ __upstep_stage }}
      ansible.builtin.set_fact:
        __upstep_due: "{{ lookup('upstep.openstack.schedule', 'due', __upstep_wave, __upstep_stage) }}"
      tags: [always]

    - name: Run {{ __upstep_stage }}
      ansible.builtin.include_tasks:
        file: "{{ __upstep_due.file }}"
        apply:
          become: "{{ __upstep_become | bool and __upstep_due.as_root | default(true) }}"
      when: __upstep_due.file | default('') != ''
      tags: [always]

    - name: Record {{ __upstep_stage }}
      upstep.openstack.host_journal:
        operation: done
        wave: "{{ __upstep_wave }}"
        stage: "{{ __upstep_stage }}"
      when: __upstep_due.file is defined
      tags: [always]
  rescue:
    - name: Record the failure
      upstep.openstack.host_journal:
        operation: failed
        stage: "{{ __upstep_stage }}"
      register: __upstep_failed
      tags: [always]

    - name: Run the operator's hook
      block:
        - name: Run upstep_on_failure_tasks
          ansible.builtin.include_tasks: "{{ __upstep_failed.hook }}"
          vars:
            upstep_failure: "{{ __upstep_failed.failure }}"
          when: __upstep_failed.hook != ''
          tags: [always]
      rescue:
        - name: Go on to the report
          ansible.builtin.debug:
            msg: upstep_on_failure_tasks failed too.
          tags: [always]
