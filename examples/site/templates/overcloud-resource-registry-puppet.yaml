resource_registry:
  OS::TripleO::Services::Pacemaker: OS::Heat::None
  OS::TripleO::Services::NovaCompute: services/nova-compute.yaml
  OS::TripleO::Services::Packages: services/packages.yaml
