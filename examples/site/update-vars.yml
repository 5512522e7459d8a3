---
upstep_id: january
upstep_templates: [templates]
upstep_environments: [templates/environments/ha.yaml, site.yaml]
upstep_converge_tasks: converge.yml
