# A short tour. It needs no cloud account and no network, and changes nothing.
name: Hello, runbooks
slug: hello
description: Pretends to free some disk space, to show inputs, a decision, an approval, a wait and a message.
tags: [example]
estimated_minutes: 1
knowledge: |
  Run it as it is, and approve when it asks. Then try these:

  - `run hello disk_percent=40` finds nothing to do, and asks nobody.
  - Reject the approval. The run pauses, and you can ask again or cancel.
  - Restart the server while it waits. The run carries on.

inputs:
  host: { type: string, description: The machine to look at, default: web-1 }
  disk_percent: { type: number, description: How full its disk is, default: 93, min: 0, max: 100 }

steps:
  - name: measure
    type: set
    vars:
      excess: "{{ inputs.disk_percent - 80 }}"

  - name: decide
    type: branch
    cases:
      - { when: ctx.excess <= 0, goto: end }

  - name: confirm
    type: approval
    message: The disk of {{ inputs.host }} is {{ inputs.disk_percent }}% full. Clear its old logs?

  - name: clear_logs
    type: wait
    description: A real runbook would run a command here.
    duration: 3s

  - name: report
    type: notify
    send_in_test: true
    message: Cleared {{ ctx.excess }}% of the disk of {{ inputs.host }}.

tests:
  - name: clears a full disk once that is approved
    expect: { steps: { clear_logs: completed } }
  - name: leaves a disk with room alone
    inputs: { disk_percent: 40 }
    expect: { steps: { confirm: skipped, clear_logs: skipped } }
