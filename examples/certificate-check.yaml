# yaml-language-server: $schema=../runbook.schema.json
name: Certificate check
slug: certificate-check
description: >-
  Reads the TLS certificate on each instance of a role, and tells the admins and editors about those that expire
  within 21 days. It changes nothing, and says nothing when all is well. Not for certificates that ACM renews.
tags: [tls, scheduled]
estimated_minutes: 2
knowledge: |
  Put it on a weekly `schedule` trigger (`0 9 * * 1`) with `announce: on_attention`, so that a good week stays
  out of chat. A host that can't be checked pauses the run, and a retry covers only those hosts.

  It reads the file, so a renewed certificate passes even if the server has not reloaded it.

  ## Needs
  An AWS connection `prod` that allows `ssm:SendCommand`, and `openssl` on the instances.

inputs:
  role: { type: string, description: The instances' Role tag, default: edge }
  file:
    { type: string, description: The certificate's path, default: /etc/ssl/certs/site.pem, pattern: "^/.+$" }
  days: { type: number, description: How many days ahead to warn, default: 21, min: 1, max: 365 }

steps:
  - name: read
    type: script
    connection: prod
    targets:
      tags: { Role: "{{ inputs.role }}" }
    max_concurrency: 10
    language: bash
    env: { FILE: "{{ inputs.file }}", WINDOW: "{{ (inputs.days * 86400) | int }}" }
    code: |
      set -euo pipefail
      ends=$(openssl x509 -in "$FILE" -noout -enddate)
      expiring=false
      openssl x509 -in "$FILE" -noout -checkend "$WINDOW" > /dev/null || expiring=true
      printf '{"ends": "%s", "expiring": %s}\n' "${ends#notAfter=}" "$expiring"
    extract: { ends: $.ends, expiring: $.expiring }
    timeout: 1m
    mock:
      results: [{ instance: i-0123456789abcdef0, ends: "Jan 10 00:00:00 2030 GMT", expiring: true }]

  - name: sift
    type: set
    vars:
      expiring: "{{ steps.read.results | selectattr('expiring') | list }}"

  - name: warn
    type: notify
    if: ctx.expiring | length > 0
    to: { roles: [admin, editor] }
    message: |
      These certificates expire within {{ inputs.days }} days:
      {%- for host in ctx.expiring %}
      {{ host.instance }}: {{ host.ends }}
      {%- endfor %}

tests:
  - name: says nothing when all is well
    mocks: { read: { stdout: '{"ends": "Dec 1 00:00:00 2030 GMT", "expiring": false}' } }
    expect: { steps: { warn: skipped } }
  - name: names only the hosts whose certificates expire
    mocks:
      read:
        results:
          - {
              instance: i-0aaaaaaaaaaaaaaaa,
              stdout: '{"ends": "Dec 1 00:00:00 2030 GMT", "expiring": false}',
            }
          - { instance: i-0bbbbbbbbbbbbbbbb, stdout: '{"ends": "Jan 9 00:00:00 2030 GMT", "expiring": true}' }
    expect:
      that: ['"i-0bbb" in steps.warn.message', '"i-0aaa" not in steps.warn.message']
  - name: pauses when a host can't be checked
    mocks: { read: { exit_code: 1, stderr: Could not open the file } }
    expect: { status: paused }
