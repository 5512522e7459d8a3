- name: Controller
  tags: [primary, controller]
  ServicesDefault:
    - OS::TripleO::Services::NovaApi
    - OS::TripleO::Services::NovaScheduler
    - OS::TripleO::Services::NovaConductor

- name: CellController
  ServicesDefault:
    - OS::TripleO::Services::NovaCellConductor

- name: Compute
  ServicesDefault:
    - OS::TripleO::Services::NovaCompute
