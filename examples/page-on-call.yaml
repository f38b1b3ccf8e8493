# yaml-language-server: $schema=../runbook.schema.json
name: Page the on-call engineer
slug: page-on-call
description: >-
  Raises a critical PagerDuty alert that links to the run. It wakes someone up. Other runbooks call it, in a step or
  through on_attention; it can't be started by hand.
tags: [incident]
callable_only: true
knowledge: |
  PagerDuty merges events that share a `dedup_key`, so the request is safe to send again.

  ## Needs
  An HTTP connection `pagerduty`, with the `base_url` `https://events.pagerduty.com` and a secret `routing_key`.

inputs:
  summary:
    { type: string, description: The alert's title, default: A runbook is waiting for a person., max: 1024 }

steps:
  - name: page
    type: http
    connection: pagerduty
    method: POST
    url: /v2/enqueue
    body:
      routing_key: "{{ secrets.routing_key }}"
      event_action: trigger
      dedup_key: runbook-{{ run.id }}
      payload: { summary: "{{ inputs.summary }}", source: runbook-bot, severity: critical }
      links: [{ href: "{{ run.url }}", text: The run }]
    idempotent: true
    retries: 3
    retry_delay: 10s

tests:
  - name: tries again when it is rate limited
    mocks: { page: [{ status_code: 429 }, { status_code: 202 }] }
    expect: { that: steps.page.status_code == 202 }
