- name: Note which job converged this host
  ansible.builtin.raw: echo {{ awx_job_id }} >>/var/log/converged
