# yaml-language-server: $schema=../runbook.schema.json
name: Fail over an Aurora cluster
slug: rds-failover
description: >-
  Promotes a reader of an Aurora cluster to writer, for when the writer is unresponsive or its host is degraded.
  Writes fail for up to about a minute, and every open connection drops. It doesn't help with slow queries or a full
  connection pool, which follow the traffic to the new writer.
tags: [database, aws]
estimated_minutes: 5
max_minutes: 60
knowledge: |
  ## Before approving
  The new writer should be as large as the old one, and its replica lag under a second.

  ## If the outcome is unknown
  Look at the cluster's events before you retry. If the writer has changed, skip `fail_over`:
  a second failover is a second outage.

  ## Needs
  AWS connections `staging` and `prod` that allow `rds:DescribeDBClusters` and `rds:FailoverDBCluster`.

inputs:
  environment: { type: choice, choices: [staging, prod], description: The account that the cluster is in }
  cluster: { type: string, description: The cluster's identifier, pattern: "^[a-z][a-z0-9-]*$" }
  reason: { type: string, description: What the approver should know }

lock:
  key: rds/{{ inputs.environment }}/{{ inputs.cluster }}

steps:
  - name: before
    type: aws
    connection: "{{ inputs.environment }}"
    action: rds:DescribeDBClusters
    params: { DBClusterIdentifier: "{{ inputs.cluster }}" }
    extract:
      state: $.DBClusters[0].Status
      writers: $.DBClusters[0].DBClusterMembers[?@.IsClusterWriter == true].DBInstanceIdentifier
      readers: $.DBClusters[0].DBClusterMembers[?@.IsClusterWriter == false].DBInstanceIdentifier
    send_in_test: true
    mock: { state: available, writers: [orders-1], readers: [orders-2] }

  - name: can_fail_over
    type: assert
    that: steps.before.state == "available" and steps.before.readers | length > 0
    message: >-
      {{ inputs.cluster }} is {{ steps.before.state }} and has {{ steps.before.readers | length }} readers.
      A failover needs an available cluster with a reader.
    skippable: false

  - name: confirm
    type: approval
    message: >-
      Fail {{ inputs.cluster }} ({{ inputs.environment }}) over from {{ steps.before.writers[0] }}
      to {{ steps.before.readers[0] }}? Reason: {{ inputs.reason }}
    allow_self: false
    expires_after: 15m

  - name: fail_over
    type: aws
    connection: "{{ inputs.environment }}"
    action: rds:FailoverDBCluster
    params:
      DBClusterIdentifier: "{{ inputs.cluster }}"
      TargetDBInstanceIdentifier: "{{ steps.before.readers[0] }}"

  - name: after
    type: aws
    description: The cluster still reads "available" for a moment, so this waits for the writer to change too.
    connection: "{{ inputs.environment }}"
    action: rds:DescribeDBClusters
    params: { DBClusterIdentifier: "{{ inputs.cluster }}" }
    extract:
      state: $.DBClusters[0].Status
      writers: $.DBClusters[0].DBClusterMembers[?@.IsClusterWriter == true].DBInstanceIdentifier
    until: steps.after.state == "available" and steps.after.writers == steps.before.readers[:1]
    interval: 10s
    max_wait: 10m
    mock: { state: available, writers: [orders-2] }

  - name: report
    type: notify
    broadcast: true
    message: The writer of {{ inputs.cluster }} is now {{ steps.after.writers[0] }}.

tests:
  - name: waits until the reader has become the writer
    inputs: &orders { environment: prod, cluster: orders, reason: The writer is not answering. }
    mocks:
      after:
        - { state: available, writers: [orders-1] }
        - { state: failing-over, writers: [] }
        - { state: available, writers: [orders-2] }
    expect:
      that: [steps.after.polls == 3, '"orders-2" in steps.report.message']
  - name: stops at a cluster with no reader
    inputs: *orders
    mocks:
      before:
        response:
          DBClusters:
            - Status: available
              DBClusterMembers: [{ DBInstanceIdentifier: orders-1, IsClusterWriter: true }]
    expect: { status: paused, steps: { can_fail_over: failed, fail_over: pending } }
  - name: does nothing when it is rejected
    inputs: *orders
    mocks: { confirm: { decision: rejected } }
    expect: { status: paused, steps: { fail_over: pending } }
