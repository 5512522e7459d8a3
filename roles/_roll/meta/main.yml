---
# The playbooks that 0.1.0 and 0.2.0 rendered import this role first. Ansible shows the hint, and runs nothing.
dependencies:
  - role: "{{ undef(hint='An earlier release of Upstep rendered this playbook. Render again, over the same folder: a half-done run resumes from the new render.') }}"
