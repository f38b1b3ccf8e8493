name: Drain and restart the workers
slug: restart-workers
tags: [queue, production]
inputs:
  hosts: { type: list, description: Instance ids }
  reason: { type: string, default: "" }
steps:
  - name: depth
    type: http
    url: https://queue.example.com/depth
    ok_statuses: [200, 503]
    extract: { waiting: $.waiting }
  - name: decide
    type: branch
    cases: [{ when: steps.depth.waiting == 0, goto: end }]
  - name: confirm
    type: approval
    message: Restart {{ inputs.hosts | length }} workers? {{ inputs.reason }}
    approvers: { roles: [admin], members: [lead@example.com] }
    expires_after: 15m
  - name: each_host
    type: for_each
    items: "{{ inputs.hosts }}"
    steps:
      - name: restart
        type: command
        connection: prod
        instance: "{item}"
        run: |
          sudo systemctl restart worker
          echo 再起動しました
tests:
  - name: leaves an empty queue alone
    inputs: { hosts: [i-0123456789abcdef0] }
    mocks: { depth: { waiting: 0 } }
    expect: { status: completed, steps: { each_host: skipped } }
