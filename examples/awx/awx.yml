---
# awx import --conf.format yaml < awx.yml
# Set the five values of `site`. The organization and both credentials must exist already.
# awx ignores the two top-level keys that only hold anchors.
site:
  - &project_url https://git.example.com/cloud/upgrade.git
  - &image registry.example.com/cloud/upstep-ee:0.3.0
  - &organization {type: organization, name: Default}
  - &credential
    type: credential
    name: Overcloud
    organization: *organization
    credential_type: {type: credential_type, name: Machine, kind: ssh}
  - &scm_credential
    type: credential
    name: Upstep project
    organization: *organization
    credential_type: {type: credential_type, name: Source Control, kind: scm}

questions:
  - &id
    variable: upstep_id
    question_name: Name of this upgrade or update
    question_description: A host that has finished under this name is not run again. Repeat the name to resume.
    type: text
    required: true
    min: 1
    max: 128
  - &config_dir
    variable: upstep_config_dir
    question_name: Config-download folder
    question_description: Its path in the project. If blank, the templates alone are read.
    type: text
    required: false
    min: 0
    max: 1024
  - &parameters
    variable: upstep_parameters
    question_name: Heat parameters
    question_description: NAME=VALUE on each line. Answers are not secret, so keep passwords out.
    type: textarea
    required: false
    min: 0
    max: 8192
  - &batch
    variable: upstep_batch
    question_name: Hosts in a batch
    question_description: A count or a percentage, for each job. If blank, 1, or the role's update_serial in an update.
    type: text
    required: false
    min: 0
    max: 256
  - &window
    variable: upstep_window
    question_name: Hosts under way at once
    question_description: A count or a percentage, for each job. The next host starts when any ends. It replaces the batch.
    type: text
    required: false
    min: 0
    max: 256
  - &domain
    variable: upstep_domain
    question_name: Failure domain
    question_description: A host variable, such as rack. All hosts with one value finish before the next value starts.
    type: text
    required: false
    min: 0
    max: 256
  - &deadline
    variable: upstep_deadline
    question_name: Start no host after
    question_description: A time such as 2027-01-31T05:30+01:00. Without an offset it is UTC in most execution environments.
    type: text
    required: false
    min: 0
    max: 64
  - &prefetch
    variable: upstep_prefetch
    question_name: Download before any service stops
    question_description: A dead repository or a missing image then refuses the job, with no outage.
    type: multiplechoice
    required: false
    choices: ["true", "false"]
    default: "true"
  - &max_failures
    variable: upstep_max_failures
    question_name: Hosts that may fail
    question_description: For each job. Past this number it starts no further batch.
    type: integer
    required: false
    default: 0
    min: 0
    max: 10000
  - &take_over
    variable: upstep_take_over
    question_name: Take over the locks
    question_description: Only after a job that was cancelled or has crashed.
    type: multiplechoice
    required: false
    choices: ["false", "true"]
    default: "false"
  - &accept_changed_plan
    variable: upstep_accept_changed_plan
    question_name: Resume although the plan has changed
    question_description: After a template was mended. Finished steps do not run again.
    type: multiplechoice
    required: false
    choices: ["false", "true"]
    default: "false"
  - &start_over
    variable: upstep_start_over
    question_name: Start over on the hosts that are half-way
    question_description: Every step runs again there.
    type: multiplechoice
    required: false
    choices: ["false", "true"]
    default: "false"
  - &leave_out
    variable: upstep_leave_out
    question_name: Dead hosts to go on without
    question_description: Their names, with commas. They are listed as owed.
    type: text
    required: false
    min: 0
    max: 1024
  - &stop_after
    variable: upstep_stop_after
    question_name: Stop after
    question_description: The word canary, or a role. Launch again to go on.
    type: text
    required: false
    min: 0
    max: 128
  - &skip
    variable: upstep_skip
    question_name: Tasks to skip
    question_description: HOST:TASK or HOST:STAGE on each line. It needs a reason.
    type: textarea
    required: false
    min: 0
    max: 8192
  - &reason
    variable: upstep_reason
    question_name: Why they are skipped
    question_description: The host's history keeps it.
    type: text
    required: false
    min: 0
    max: 1024
  - &fencing
    variable: upstep_fencing
    question_name: Pacemaker's fencing
    question_description: Needed if it is on. With suspend, it is off during each host's turn.
    type: multiplechoice
    required: false
    choices: [suspend, keep]
  - &previous_config_dir
    variable: upstep_previous_config_dir
    question_name: Previous config-download folder
    question_description: The one that the hosts were on before the update, as a path in the project.
    type: text
    required: false
    min: 0
    max: 1024
  - &undo_packages
    variable: upstep_undo_packages
    question_name: Put back the packages too
    question_description: With false, only containers and configuration go back.
    type: multiplechoice
    required: false
    choices: ["true", "false"]
    default: "true"
  - &workflow
    variable: upstep_workflow
    question_name: Major upgrade or minor update
    question_description: ""
    type: multiplechoice
    required: true
    choices: [upgrade, update, minor_update]
    default: upgrade

execution_environments:
  - natural_key: &environment {type: execution_environment, name: Upstep}
    name: Upstep
    organization: *organization
    image: *image
    pull: missing

projects:
  - natural_key: &project {type: project, name: Upstep, organization: *organization}
    name: Upstep
    organization: *organization
    scm_type: git
    scm_url: *project_url
    # For a public repository, remove this line.
    credential: *scm_credential
    # So that a push does not change a workflow that is under way. Sync the project to take one in.
    scm_update_on_launch: false

inventory:
  - natural_key: &inventory {type: inventory, name: Upstep, organization: *organization}
    name: Upstep
    organization: *organization

inventory_sources:
  - natural_key: {type: inventory_source, name: Upstep, inventory: *inventory}
    name: Upstep
    inventory: *inventory
    source: scm
    source_project: *project
    source_path: inventory
    overwrite: true
    overwrite_vars: true
    update_on_launch: true

job_templates:
  - &job
    natural_key: &plan {type: job_template, name: Upstep plan, organization: *organization}
    name: Upstep plan
    description: Shows every task in its step. Changes nothing.
    playbook: plan.yml
    project: *project
    inventory: *inventory
    execution_environment: *environment
    job_slice_count: 1
    # A refusal may name any variable. Without this, AWX drops those that the survey lacks.
    ask_variables_on_launch: true
    survey_enabled: true
    related:
      credentials: [*credential]
      survey_spec: {name: Plan, description: "", spec: [*workflow, *config_dir, *parameters, *batch, *window, *domain]}

  - <<: *job
    natural_key: &upgrade {type: job_template, name: Upstep upgrade, organization: *organization}
    name: Upstep upgrade
    description: Rolls the major upgrade over the hosts within the limit.
    playbook: upgrade.yml
    ask_limit_on_launch: true
    # The cells run at the same time. Locks on the hosts keep two jobs off one host.
    allow_simultaneous: true
    related:
      credentials: [*credential]
      survey_spec: &run_survey
        name: Run
        description: ""
        spec: [*id, *config_dir, *parameters, *batch, *window, *domain, *deadline, *stop_after, *prefetch, *fencing,
               *max_failures, *take_over, *accept_changed_plan, *start_over, *leave_out, *skip, *reason]

  - <<: *job
    natural_key: {type: job_template, name: Upstep update, organization: *organization}
    name: Upstep update
    description: Rolls a minor update over the hosts within the limit.
    playbook: update.yml
    ask_limit_on_launch: true
    related:
      credentials: [*credential]
      survey_spec: *run_survey

  - <<: *job
    natural_key: {type: job_template, name: Upstep minor_update, organization: *organization}
    name: Upstep minor_update
    description: The whole minor update, from a config-download folder. Images, OVN, nodes, Ceph and migrations.
    playbook: minor_update.yml
    ask_limit_on_launch: true
    related:
      credentials: [*credential]
      survey_spec: *run_survey

  - <<: *job
    natural_key: {type: job_template, name: Upstep reboot, organization: *organization}
    name: Upstep reboot
    description: Reboots the hosts that need it, behind the same guards as an update.
    playbook: reboot.yml
    ask_limit_on_launch: true
    related:
      credentials: [*credential]
      survey_spec:
        name: Reboot
        description: ""
        spec: [*config_dir, *batch, *window, *domain, *deadline, *stop_after, *fencing, *take_over, *start_over,
               *leave_out, *skip, *reason]

  - <<: *job
    natural_key: {type: job_template, name: Upstep undo, organization: *organization}
    name: Upstep undo
    description: Undoes a minor update on the hosts that it has reached.
    playbook: undo.yml
    ask_limit_on_launch: true
    related:
      credentials: [*credential]
      survey_spec:
        name: Undo
        description: ""
        spec: [*id, *previous_config_dir, *undo_packages, *batch, *window, *stop_after, *fencing, *take_over, *leave_out]

  - <<: *job
    natural_key: {type: job_template, name: Upstep validate, organization: *organization}
    name: Upstep validate
    description: Runs the templates' validations. Changes nothing.
    playbook: validate.yml
    ask_limit_on_launch: true
    related:
      credentials: [*credential]
      survey_spec: {name: Validate, description: "", spec: [*workflow, *config_dir, *parameters]}

  - <<: *job
    natural_key: {type: job_template, name: Upstep prefetch, organization: *organization}
    name: Upstep prefetch
    description: Downloads the packages and images of a run, and stops nothing. For the day before.
    playbook: prefetch.yml
    ask_limit_on_launch: true
    related:
      credentials: [*credential]
      survey_spec: {name: Prefetch, description: "", spec: [*workflow, *id, *config_dir, *parameters]}

  - <<: *job
    natural_key: {type: job_template, name: Upstep stop, organization: *organization}
    name: Upstep stop
    description: Asks the running jobs to start no further host. Use this, and not Cancel.
    playbook: stop.yml
    ask_limit_on_launch: true
    survey_enabled: false
    related:
      credentials: [*credential]

  - <<: *job
    natural_key: {type: job_template, name: Upstep status, organization: *organization}
    name: Upstep status
    description: Tells each host's state from its journal. Changes nothing.
    playbook: status.yml
    ask_limit_on_launch: true
    related:
      credentials: [*credential]
      survey_spec: {name: Status, description: "", spec: [*workflow, {<<: *id, required: false, min: 0}]}

  - <<: *job
    natural_key: &finalize {type: job_template, name: Upstep finalize, organization: *organization}
    name: Upstep finalize
    description: Checks that the whole fleet is upgraded, then removes nova's RPC pin.
    playbook: finalize.yml
    related:
      credentials: [*credential]
      survey_spec: {name: Finalize, description: "", spec: [*id, *batch, *window, *domain, *deadline, *take_over]}

workflow_job_templates:
  - natural_key: &rollout {type: workflow_job_template, name: Upstep rolling upgrade, organization: *organization}
    name: Upstep rolling upgrade
    description: Plan, approval, control plane, canary, approval, the cells in parallel, finalize.
    organization: *organization
    survey_enabled: true
    ask_variables_on_launch: true
    related:
      # Every job gets these answers, so a skip, which names one host, is for the job template alone.
      survey_spec:
        name: Run
        description: ""
        spec: [*id, *config_dir, *parameters, *batch, *window, *domain, *deadline, *prefetch, *fencing,
               *max_failures, *take_over, *accept_changed_plan, *start_over, *leave_out]
      # Last node first, since YAML needs an anchor before its use.
      workflow_nodes:
        - natural_key: &to_finalize {type: workflow_job_template_node, identifier: finalize, workflow_job_template: *rollout}
          identifier: finalize
          unified_job_template: *finalize
          all_parents_must_converge: true

        - natural_key: &to_cell2 {type: workflow_job_template_node, identifier: cell2, workflow_job_template: *rollout}
          identifier: cell2
          unified_job_template: *upgrade
          limit: cell2
          related: {success_nodes: [*to_finalize]}

        - natural_key: &to_cell1 {type: workflow_job_template_node, identifier: cell1, workflow_job_template: *rollout}
          identifier: cell1
          unified_job_template: *upgrade
          limit: cell1
          related: {success_nodes: [*to_finalize]}

        - natural_key: &to_approve_canary
            {type: workflow_job_template_node, identifier: approve-canary, workflow_job_template: *rollout}
          identifier: approve-canary
          related:
            create_approval_template:
              name: Approve the canary
              description: The control plane and the canary are upgraded. Approve to roll the other computes.
              timeout: 0
            success_nodes: [*to_cell1, *to_cell2]

        - natural_key: &to_canary {type: workflow_job_template_node, identifier: canary, workflow_job_template: *rollout}
          identifier: canary
          unified_job_template: *upgrade
          limit: canary
          related: {success_nodes: [*to_approve_canary]}

        - natural_key: &to_control_plane
            {type: workflow_job_template_node, identifier: control-plane, workflow_job_template: *rollout}
          identifier: control-plane
          unified_job_template: *upgrade
          limit: control_plane
          related: {success_nodes: [*to_canary]}

        - natural_key: &to_approve_plan
            {type: workflow_job_template_node, identifier: approve-plan, workflow_job_template: *rollout}
          identifier: approve-plan
          related:
            create_approval_template:
              name: Approve the plan
              description: Read the output of the plan job. Later jobs refuse any other plan.
              timeout: 0
            success_nodes: [*to_control_plane]

        - natural_key: {type: workflow_job_template_node, identifier: plan, workflow_job_template: *rollout}
          identifier: plan
          unified_job_template: *plan
          related: {success_nodes: [*to_approve_plan]}
