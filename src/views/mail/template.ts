/** Styles are inline and the layout is a table, as mail programs keep little else. It loads nothing. */
export const TEMPLATE = `
{%- macro line(pieces) -%}
  {%- for piece in pieces -%}
    {%- if piece.url -%}<a href="{{ piece.url }}" style="color:#0b57d0">{{ piece.text }}</a>
    {%- elif piece.style == 'bold' -%}<strong>{{ piece.text }}</strong>
    {%- elif piece.style == 'code' -%}<code style="background:#f1f3f5;padding:1px 4px">{{ piece.text }}</code>
    {%- else -%}{{ piece.text | escape | nl2br }}
    {%- endif -%}
  {%- endfor -%}
{%- endmacro -%}
<!doctype html>
<html lang="{{ locale }}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{ summary }}</title>
</head>
<body style="margin:0;padding:16px;background:#f1f3f5;color:#1f2328;font:15px/1.5 system-ui,'Segoe UI',sans-serif">
<table role="presentation" align="center" style="width:100%;max-width:600px;table-layout:fixed;border-collapse:collapse;overflow-wrap:anywhere">
<tr><td style="padding:20px 20px 8px;background:#ffffff;border-top:4px solid {{ colour }}">
{% for block in blocks %}
  {%- if block.type == 'title' %}<h1 style="margin:0 0 12px;font-size:18px">{{ block.text }}</h1>
  {%- elif block.type == 'text' %}<p style="margin:0 0 12px{% if block.subtle %};color:#59636e;font-size:13px{% endif %}">{{ line(pieces(block.spans)) }}</p>
  {%- elif block.type == 'code' %}<pre style="margin:0 0 12px;padding:10px;background:#f1f3f5;font-size:13px;white-space:pre-wrap">{{ block.text }}</pre>
  {%- elif block.type == 'facts' %}<p style="margin:0 0 12px">
    {%- for fact in block.facts %}<span style="color:#59636e">{{ fact.label }}:</span> {{ line(pieces(fact.value)) }}<br>{% endfor %}</p>
  {%- elif block.type == 'divider' %}<hr style="margin:0 0 12px;border:0;border-top:1px solid #d1d9e0">
  {%- endif %}
{% endfor %}
{%- for link in links %}<p style="margin:16px 0 12px"><a href="{{ link.url }}" style="display:inline-block;padding:10px 18px;border-radius:6px;background:#0b57d0;color:#ffffff;font-weight:600;text-decoration:none">{{ link.label }}</a></p>
{% endfor -%}
</td></tr>
<tr><td style="padding:12px 20px;color:#59636e;font-size:12px">{{ footer }}</td></tr>
</table>
</body>
</html>
`;
