---
argument_specs:
  main:
    short_description: Update a host's packages once per identifier
    description: Takes the place of TripleO's C(OS::TripleO::Tasks::PackageUpdate), with apt, yum or dnf.
    options:
      package_update_identifier:
        description: Names this update, like TripleO's C(UpdateIdentifier). When it is empty, nothing is done.
        type: raw
        default: ""
      package_update_packages:
        description: The packages to update, as a list or as text parted by commas or lines. None is newly installed.
        type: raw
        default: "*"
