# yaml-language-server: $schema=../runbook.schema.json
name: Free a full disk
slug: full-disk
description: >-
  Frees space on a Linux instance whose log disk is 85% full or more, by deleting rotated logs (*.gz and *.1) that are
  older than an age which a person chooses. They can't be brought back. Not for database volumes, or for hosts whose
  logs are not shipped elsewhere.
tags: [disk, linux]
estimated_minutes: 5
knowledge: |
  ## If the disk stays full
  - `lsof +L1` lists deleted files that a process still holds open. Restart that process.
  - `df -i` tells whether it is inodes that ran out.
  - If one live log is the cause, find out why it grows before you truncate it.

  ## Needs
  An AWS connection `prod` that allows `ssm:SendCommand`, and GNU `df` and `find` on the instance.

inputs:
  instance: { type: string, description: The EC2 instance's id, pattern: "^i-[0-9a-f]{8,17}$" }
  directory:
    type: string
    description: Where the logs are
    default: /var/log
    pattern: "^/var/log(/[A-Za-z0-9_-]+)*$"
  threshold: { type: number, description: The percentage that counts as full, default: 85, min: 50, max: 99 }

lock:
  key: disk/{{ inputs.instance }}

steps:
  - name: measure
    type: script
    connection: prod
    instance: "{{ inputs.instance }}"
    language: bash
    env: { DIRECTORY: "{{ inputs.directory }}" }
    code: |
      set -euo pipefail
      percent=$(df --output=pcent "$DIRECTORY" | tr -dc 0-9)
      rotated_mb=$(find "$DIRECTORY" -xdev -type f \( -name '*.gz' -o -name '*.1' \) -printf '%k\n' |
        awk '{ kb += $1 } END { print int(kb / 1024) }')
      printf '{"percent": %d, "rotated_mb": %d}\n' "$percent" "$rotated_mb"
    extract: { percent: $.percent, rotated_mb: $.rotated_mb }
    timeout: 2m
    mock: { percent: 96, rotated_mb: 4200 }

  - name: decide
    type: branch
    cases:
      - { when: steps.measure.percent < inputs.threshold, goto: report }

  - name: has_old_logs
    type: assert
    that: steps.measure.rotated_mb > 0
    message: The disk is {{ steps.measure.percent }}% full, but not of rotated logs. See this runbook's knowledge.

  - name: choose
    type: ask
    message: >-
      {{ inputs.directory }} on {{ inputs.instance }} is {{ steps.measure.percent }}% full, and rotated logs take
      {{ steps.measure.rotated_mb }} MB. How many days of them must stay?
    fields:
      days: { type: choice, choices: [1, 3, 7, 14], default: 7, description: Days to keep }
    expires_after: 30m

  - name: delete_logs
    type: command
    connection: prod
    instance: "{{ inputs.instance }}"
    env: { DIRECTORY: "{{ inputs.directory }}", DAYS: "{{ steps.choose.days }}" }
    run: find "$DIRECTORY" -xdev -type f \( -name '*.gz' -o -name '*.1' \) -mtime "+$DAYS" -print -delete

  - name: has_room
    type: retry_loop
    description: Some file systems take a while to give the space back.
    until: steps.measure_again.stdout | int < inputs.threshold
    max_attempts: 3
    interval: 20s
    steps:
      - name: measure_again
        type: command
        connection: prod
        instance: "{{ inputs.instance }}"
        env: { DIRECTORY: "{{ inputs.directory }}" }
        run: percent=$(df --output=pcent "$DIRECTORY") && echo "$percent" | tr -dc 0-9
        timeout: 30s
        mock: { stdout: "61" }

  - name: report
    type: notify
    message: >-
      {{ inputs.directory }} on {{ inputs.instance }} is {{ steps.measure_again.stdout | default(steps.measure.percent) }}% full.

tests:
  - name: deletes old logs, and waits for the space
    inputs: &host { instance: i-0123456789abcdef0 }
    mocks:
      measure: { stdout: '{"percent": 97, "rotated_mb": 900}' }
      choose: { days: 3 }
      measure_again: [{ stdout: "97" }, { stdout: "70" }]
    expect:
      that: [steps.has_room.attempts == 2, '"70% full" in steps.report.message']
  - name: leaves a disk with room alone
    inputs: *host
    mocks: { measure: { percent: 40, rotated_mb: 900 } }
    expect: { steps: { choose: skipped, delete_logs: skipped } }
  - name: pauses if the disk stays full
    inputs: *host
    mocks: { measure_again: { stdout: "95" } }
    expect: { status: paused, steps: { has_room: failed } }
