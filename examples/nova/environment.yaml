resource_registry:
  OS::TripleO::Services::NovaApi: services/nova-api.yaml
  OS::TripleO::Services::NovaScheduler: services/nova-scheduler.yaml
  OS::TripleO::Services::NovaConductor: services/nova-conductor.yaml
  OS::TripleO::Services::NovaCellConductor: services/nova-cell-conductor.yaml
  OS::TripleO::Services::NovaCompute: services/nova-compute.yaml

parameter_defaults:
  NovaRelease: "27"
