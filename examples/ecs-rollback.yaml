# yaml-language-server: $schema=../runbook.schema.json
name: Roll back an ECS service
slug: ecs-rollback
description: >-
  Redeploys an ECS service on the previous revision of its task definition, or on one that you name, for errors that
  began with a release. Every task is replaced. Not for a release that migrated the database in a way that the old
  code can't read, or for a service that CodeDeploy controls.
tags: [deploy, aws]
estimated_minutes: 10
max_minutes: 90
knowledge: |
  The previous revision is the current number less one, which may never have been deployed. The approval shows its
  images: check them, and name a `revision` if they are wrong.

  Stop the pipeline too, or the next merge deploys the bad release again.

  ## Needs
  An AWS connection `prod` that allows `ecs:Describe*` and `ecs:UpdateService`, and an HTTP connection `status`
  that answers `/health/SERVICE` with `{ "status": "ok" }`.

inputs:
  cluster: { type: string, description: The ECS cluster, default: production }
  service: { type: string, description: The service's name }
  revision: { type: number, description: The revision to go back to, default: null, min: 1 }

lock:
  key: ecs/{{ inputs.cluster }}/{{ inputs.service }}

steps:
  - name: current
    type: aws
    connection: prod
    action: ecs:DescribeServices
    params: &service { cluster: "{{ inputs.cluster }}", services: ["{{ inputs.service }}"] }
    extract: { arn: "$.services[0].taskDefinition" }
    send_in_test: true
    mock: { arn: "arn:aws:ecs:eu-west-1:111111111111:task-definition/checkout:42" }

  - name: plan
    type: set
    vars:
      running: "{{ steps.current.arn.split('/') | last }}"
      wanted: "{{ ctx.running.split(':')[0] }}:{{ inputs.revision or ctx.running.split(':')[1] | int - 1 }}"

  - name: earlier
    type: aws
    connection: prod
    action: ecs:DescribeTaskDefinition
    params: { taskDefinition: "{{ ctx.wanted }}" }
    extract:
      arn: $.taskDefinition.taskDefinitionArn
      state: $.taskDefinition.status
      images: $.taskDefinition.containerDefinitions[*].image
    send_in_test: true
    mock:
      arn: &earlier arn:aws:ecs:eu-west-1:111111111111:task-definition/checkout:41
      state: ACTIVE
      images: ["checkout:1.8.0"]

  - name: can_deploy
    type: assert
    that: steps.earlier.state == "ACTIVE" and ctx.wanted != ctx.running
    message: "{{ ctx.wanted }} is deregistered or is already running. Start again with another revision."

  - name: confirm
    type: approval
    message: >-
      Roll {{ inputs.service }} back from {{ ctx.running }} to {{ ctx.wanted }} ({{ steps.earlier.images | join(", ") }})?
    approvers: { roles: [editor] }
    expires_after: 10m
    on_expiry: escalate
    escalate_to: { roles: [admin] }

  - name: deploy
    type: aws
    connection: prod
    action: ecs:UpdateService
    params:
      cluster: "{{ inputs.cluster }}"
      service: "{{ inputs.service }}"
      taskDefinition: "{{ steps.earlier.arn }}"

  - name: rollout
    type: aws
    connection: prod
    action: ecs:DescribeServices
    params: *service
    extract:
      finished: $.services[0].deployments[?@.status == "PRIMARY" && @.rolloutState == "COMPLETED"].taskDefinition
    until: steps.earlier.arn in steps.rollout.finished
    interval: 15s
    max_wait: 20m

  - name: warm_up
    type: wait
    duration: 1m
    skip_in_test: true

  - name: health
    type: http
    connection: status
    url: /health/{{ inputs.service }}
    ok_statuses: [503]
    extract: { state: $.status }
    on_failure: skip

  - name: healthy
    type: wait_until
    poll: health
    until: steps.health.state | default("") == "ok"
    max_wait: 5m

  - name: report
    type: notify
    broadcast: true
    message: "{{ inputs.service }} is back on {{ ctx.wanted }}, and healthy."

tests:
  - name: goes back one revision, and waits for health
    inputs: { service: checkout }
    mocks:
      rollout: [{ finished: [] }, { finished: [*earlier] }]
      health:
        - { status_code: 502 }
        - { status_code: 503, body: { status: down } }
        - { body: { status: ok } }
    expect:
      that: ['ctx.wanted == "checkout:41"', steps.healthy.polls == 2]
  - name: refuses the revision that is already running
    inputs: { service: checkout, revision: 42 }
    expect: { status: paused, steps: { can_deploy: failed, deploy: pending } }
  - name: pauses if the rollout never finishes
    inputs: { service: checkout }
    mocks: { rollout: { finished: [] } }
    expect: { status: paused, steps: { rollout: failed, report: pending } }
