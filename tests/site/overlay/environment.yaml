---
resource_registry:
  OS::TripleO::Services::LabExternal: services/lab-external.yaml
  OS::TripleO::Services::LabHost: services/lab-host.yaml
  OS::TripleO::Services::LabWeb: services/lab-web.yaml
  OS::TripleO::Services::Podman: deployment/podman/podman-baremetal-ansible.yaml

parameter_defaults:
  ControllerServices: &services
    - OS::TripleO::Services::TripleoPackages
    - OS::TripleO::Services::Podman
    - OS::TripleO::Services::LabExternal
    - OS::TripleO::Services::LabHost
    - OS::TripleO::Services::LabWeb
  ComputeServices: *services
  DockerInsecureRegistryAddress: ["127.0.0.1:8787"]
  # The tripleo-ansible on PyPI manages containers itself, and has no paunch module.
  EnablePaunch: false
  # That release's hiera templates also read this, which Train's do not.
  ServiceNetMap: {InternalApiNetwork: ctlplane}
