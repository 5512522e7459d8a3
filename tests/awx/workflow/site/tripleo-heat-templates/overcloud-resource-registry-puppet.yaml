# The test copies examples/services into this tree.
resource_registry:
  OS::TripleO::Services::NovaController: services/controller.yaml
  OS::TripleO::Services::NovaCompute: services/compute.yaml
