- name: Controller
  tags: [primary, controller]
  ServicesDefault:
    - OS::TripleO::Services::Pacemaker
    - OS::TripleO::Services::Packages

- name: Compute
  ServicesDefault:
    - OS::TripleO::Services::NovaCompute
    - OS::TripleO::Services::Packages
