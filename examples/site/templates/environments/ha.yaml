resource_registry:
  OS::TripleO::Services::Pacemaker: ../services/pacemaker.yaml
