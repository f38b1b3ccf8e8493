# yaml-language-server: $schema=../runbook.schema.json
name: Incident kickoff
slug: incident-kickoff
description: >-
  Opens a new incident channel with the failing components and the last two hours' deploys, asks who is in command
  and how severe it is, and pages the on-call engineer for a SEV1. It changes nothing in production.
tags: [incident]
estimated_minutes: 3
knowledge: |
  | severity | means |
  | --- | --- |
  | SEV1 | Most customers can't use the product, or data is at risk |
  | SEV2 | A main feature is broken, or some customers are cut off |
  | SEV3 | Degraded, with a way around it |

  When in doubt, choose the higher one. The commander coordinates, and leaves the debugging to others.

  ## Needs
  An `incident_channel` trigger with a pattern such as `inc-*`, the runbook `page-on-call`, and an HTTP connection
  `status` that answers `/components` and `/deploys`.

inputs:
  title: { type: string, description: What to call it when no channel started it, default: An incident }

steps:
  - name: name_it
    type: set
    vars:
      incident: "{{ '#' ~ trigger.channel.name if trigger.channel is defined else inputs.title }}"

  - name: gather
    type: parallel
    description: These may be down too, which must not hold up the kickoff.
    branches:
      - name: what_is_failing
        steps:
          - name: components
            type: http
            connection: status
            url: /components
            extract: { failing: '$.components[?@.status != "operational"].name' }
            timeout: 10s
            on_failure: skip
            send_in_test: true
            mock: { failing: [checkout] }
      - name: what_changed
        steps:
          - name: deploys
            type: http
            connection: status
            url: /deploys
            query: { since: "{{ now() | shift('-2h') }}" }
            extract: { services: "$.deploys[*].service" }
            timeout: 10s
            on_failure: skip
            send_in_test: true
            mock: { services: [checkout, search] }

  - name: brief
    type: notify
    broadcast: true
    message: |
      Failing: {{ steps.components.failing | join(", ") or "nothing" if steps.components.status == "completed" else "unknown" }}
      Deployed in the last two hours: {{ steps.deploys.services | join(", ") or "nothing" if steps.deploys.status == "completed" else "unknown" }}

  - name: triage
    type: ask
    message: "{{ ctx.incident }} needs a commander. Answer to take command."
    fields:
      severity: { type: choice, choices: [SEV1, SEV2, SEV3], description: How severe it is }
      impact: { type: string, description: What customers see, max: 500 }
    expires_after: 10m
    on_failure: skip

  - name: page
    type: call
    description: An incident that nobody has taken is treated as the worst.
    if: steps.triage.severity | default("SEV1") == "SEV1"
    runbook: page-on-call
    inputs:
      summary: "{{ ctx.incident }}: {{ steps.triage.impact | default('nobody has taken command') }}"

  - name: announce
    type: notify
    if: steps.triage.status == "completed"
    to: { roles: [admin] }
    broadcast: true
    message: "{{ ctx.incident }} is a {{ steps.triage.severity }}, and {{ steps.triage.by }} is in command."

tests:
  - name: pages for a SEV1
    trigger: &channel { type: incident_channel, channel: { id: C0123456789, name: inc-checkout } }
    mocks:
      triage: { severity: SEV1, impact: Nobody can pay. }
      page: {}
    expect:
      steps: { page: completed }
      that: steps.announce.message.startswith("#inc-checkout is a SEV1")
  - name: goes on when the status service is down
    trigger: *channel
    mocks:
      components: { status_code: 503 }
      triage: { severity: SEV3, impact: Search is slow. }
    expect:
      steps: { page: skipped }
      that: '"Failing: unknown" in steps.brief.message'
  - name: pages when nobody takes command
    trigger: *channel
    mocks:
      triage: { fail: Nobody answers. }
      page: {}
    expect: { steps: { page: completed, announce: skipped } }
