---
# The site file, as `upstep init` writes one: the settings that all jobs share.
# Paths start at the top of the project.
# Set nothing here that a survey asks for: even a blank answer wins over the inventory.
upstep_templates: [tripleo-heat-templates]
upstep_roles_file: roles_data.yaml
upstep_environments: [environment.yaml]
# Remove this if you name a config-download folder: its own deploy tasks then converge.
upstep_converge_tasks: tasks/converge.yml

# How many hosts each lockstep role has. A sliced job sees fewer, and refuses to run.
upstep_expected_hosts:
  Controller: 3

# To drain computes and ask nova itself, set this and add an OpenStack credential to the job templates.
upstep_nova: false
