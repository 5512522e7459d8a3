---
# No `when` on the block: the included tasks would inherit it.
- name: Run one stage
  become: "{{ __upstep_become }}"
  block:
    - name: See whether the host is due for {{ __upstep_stage }}
      ansible.builtin.set_fact:
        __upstep_due: "{{ lookup('upstep.openstack.schedule', 'due', __upstep_wave, __upstep_stage) }}"
      tags: [always]

    # Core 2.16 finds the folder for an import_tasks inside without the host's variables, but with a loop's.
    - name: Run {{ __upstep_stage }}
      ansible.builtin.include_tasks:
        file: "{{ __upstep_file }}"
        apply:
          become: "{{ __upstep_become | bool and __upstep_due.as_root | default(true) }}"
      loop: "{{ [__upstep_due.file | default('')] | select | list }}"
      loop_control:
        loop_var: __upstep_file
        label: "{{ __upstep_stage }}"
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
          ansible.builtin.include_tasks: "{{ __upstep_file }}"
          vars:
            upstep_failure: "{{ __upstep_failed.failure }}"
          loop: "{{ [__upstep_failed.hook] | select | list }}"
          loop_control:
            loop_var: __upstep_file
          tags: [always]
      rescue:
        - name: Go on to the report
          ansible.builtin.debug:
            msg: upstep_on_failure_tasks failed too.
          tags: [always]
