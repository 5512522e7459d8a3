---
- name: Run the operator's hook
  block:
    # Core 2.16 finds the folder for an import_tasks inside without the host's variables, but with a loop's.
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
