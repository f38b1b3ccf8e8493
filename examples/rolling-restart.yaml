# yaml-language-server: $schema=../runbook.schema.json
name: Rolling restart
slug: rolling-restart
description: >-
  Restarts a systemd service on each instance of a target group, one at a time, draining it first. For a leak or a
  changed configuration. The group runs one host short throughout, so it needs 2 to 20 targets, all healthy. Not for
  an outage, or for a bad release.
tags: [web, aws]
estimated_minutes: 30
knowledge: |
  ## If it pauses
  The host stays out of the group while you look. However you go on (retry, skip or cancel) it is put back,
  and the load balancer sends it traffic only once it is healthy. The next host is not touched until then.

  Draining takes the group's deregistration delay, which is 5 minutes by default.

  ## Needs
  The runbook `page-on-call`, and an AWS connection `prod` that allows `ssm:SendCommand` and the
  `elasticloadbalancing` actions `DescribeTargetHealth`, `DeregisterTargets` and `RegisterTargets`.

inputs:
  target_group:
    { type: string, description: The target group's ARN, pattern: "^arn:aws:elasticloadbalancing:.+$" }
  service: { type: string, description: The systemd unit, default: nginx, pattern: "^[a-z][a-z0-9@._-]*$" }

lock:
  key: "{{ inputs.target_group }}"

on_attention:
  after: 10m
  to: { roles: [admin] }
  call: page-on-call

steps:
  - name: group
    type: aws
    connection: prod
    action: elasticloadbalancing:DescribeTargetHealth
    params: { TargetGroupArn: "{{ inputs.target_group }}" }
    extract:
      targets: $.TargetHealthDescriptions[*].Target
      healthy: $.TargetHealthDescriptions[?@.TargetHealth.State == "healthy"].Target
    send_in_test: true
    mock:
      targets: &both [{ Id: i-0123456789abcdef0, Port: 80 }, { Id: i-0123456789abcdef1, Port: 80 }]
      healthy: *both

  - name: can_spare_one
    type: assert
    that: steps.group.targets | length >= 2 and steps.group.healthy == steps.group.targets
    message: >-
      {{ steps.group.healthy | length }} of {{ steps.group.targets | length }} targets are healthy.
      A rolling restart needs at least two, and all of them healthy.

  - name: confirm
    type: approval
    message: Restart {{ inputs.service }} on {{ steps.group.targets | length }} hosts, one at a time?
    expires_after: 30m

  - name: each_host
    type: for_each
    items: "{{ steps.group.targets }}"
    max_items: 20
    collect: item.Id
    steps:
      - name: all_serving
        type: aws
        description: A failed clean-up doesn't stop the loop, so this keeps a second host from being taken out.
        connection: prod
        action: elasticloadbalancing:DescribeTargetHealth
        params: { TargetGroupArn: "{{ inputs.target_group }}" }
        extract:
          healthy: $.TargetHealthDescriptions[?@.TargetHealth.State == "healthy"].Target
        until: steps.all_serving.healthy | length >= steps.group.targets | length
        max_wait: 1m

      - name: take_out
        type: aws
        connection: prod
        action: elasticloadbalancing:DeregisterTargets
        params: &this_host { TargetGroupArn: "{{ inputs.target_group }}", Targets: ["{{ item }}"] }
        idempotent: true

      - name: drained
        type: aws
        connection: prod
        action: elasticloadbalancing:DescribeTargetHealth
        params: *this_host
        extract: &its_state { state: "$.TargetHealthDescriptions[0].TargetHealth.State" }
        until: steps.drained.state == "unused"
        interval: 15s
        max_wait: 10m

      - name: restart
        type: command
        connection: prod
        instance: "{{ item.Id }}"
        env: { SERVICE: "{{ inputs.service }}" }
        run: systemctl restart "$SERVICE" && systemctl is-active "$SERVICE"
        timeout: 2m

    finally:
      - name: put_back
        type: aws
        connection: prod
        action: elasticloadbalancing:RegisterTargets
        params: *this_host
        idempotent: true

      - name: serving
        type: aws
        connection: prod
        action: elasticloadbalancing:DescribeTargetHealth
        params: *this_host
        extract: *its_state
        until: steps.serving.state == "healthy"
        max_wait: 5m

  - name: report
    type: notify
    message: The rolling restart of {{ inputs.service }} went through {{ steps.each_host.results | join(", ") }}.

tests:
  - name: restarts each host once it has drained
    inputs: &web
      target_group: arn:aws:elasticloadbalancing:eu-west-1:111111111111:targetgroup/web/0123456789abcdef
    mocks:
      drained: [{ state: draining }, { state: unused }]
    expect:
      that: steps.each_host.results == ["i-0123456789abcdef0", "i-0123456789abcdef1"]
  - name: puts the host back if a restart fails and nobody comes
    inputs: *web
    mocks:
      restart: { exit_code: 1, stderr: Job for nginx.service failed. }
    expect: { status: failed, steps: { put_back: completed, report: skipped } }
  - name: leaves the second host alone while the first is unhealthy
    inputs: *web
    mocks:
      all_serving: [{ healthy: *both }, { healthy: [{ Id: i-0123456789abcdef1, Port: 80 }] }]
      serving: { state: unhealthy }
    expect: { status: paused, steps: { all_serving: failed, take_out: pending } }
