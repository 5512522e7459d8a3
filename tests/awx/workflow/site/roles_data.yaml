- name: Controller
  tags: [primary, controller]
  ServicesDefault: [OS::TripleO::Services::NovaController]
- name: Compute
  ServicesDefault: [OS::TripleO::Services::NovaCompute]
