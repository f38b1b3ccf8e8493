import fc from 'fast-check';

// Each rule lists its forms, the simplest first. `<rule>` stands for any form of that rule.
// The names are those of `recorded.json`.
const GRAMMAR: Record<string, string> = {
  int: `0 ¦ 1 ¦ 2 ¦ 3 ¦ 7 ¦ 12 ¦ -1 ¦ -3 ¦ n ¦ zero ¦ true ¦ <int> <op> <int> ¦ (<int> <op> <int>) ¦ <list>|length ¦ <str>|length
    ¦ <str>|int ¦ <num>|int ¦ <str>.<finder>(<str>) ¦ <str>.<finder>(<str>, <int>, <int>) ¦ (<int>)|abs ¦ (<int>)|round(<small>)
    ¦ <str>|wordcount ¦ <str>|int(<int>, <base>) ¦ <list>.count(<any>) ¦ <list>.index(<any>)`,
  small: '0 ¦ 1 ¦ 2 ¦ 3 ¦ 5 ¦ 9 ¦ -1 ¦ -2',
  base: '0 ¦ 2 ¦ 8 ¦ 16 ¦ 36',
  op: '+ ¦ - ¦ * ¦ // ¦ %',
  num: `n ¦ lag ¦ 0.1 ¦ 2.5 ¦ 2.0 ¦ -0.5 ¦ 0.0 ¦ 2.675 ¦ 1e16 ¦ 1.5e-7 ¦ 1234567.891 ¦ 999.9996 ¦ <int> ¦ <num> <op> <num> ¦ (<num> / <num>)
    ¦ (<num>)|abs ** <small> ¦ -(<num>) ¦ <str>|float ¦ (<num>)|round ¦ (<num>)|round(<small>) ¦ (<num>)|round(<small>, 'ceil')
    ¦ (<num>)|round(<small>, 'floor') ¦ [<num>, <num>]|sum ¦ [<num>, <num>]|max`,
  str: `s ¦ ja ¦ log ¦ html ¦ prose ¦ '' ¦ ' ' ¦ 'a' ¦ 'b' ¦ ',' ¦ 'Ab,aB' ¦ '🔥' ¦ "it's" ¦ ' 42 ' ¦ '-1.5e2' ¦ '0x1F' ¦ '1_0' ¦ 'Éß\\t\\x00'
    ¦ (<any> ~ <any>) ¦ (<str> + <str>) ¦ (<str> * <small>) ¦ <str>[<small>] ¦ <str>[<bound>:<bound>] ¦ <str>[<bound>:<bound>:<bound>]
    ¦ (<any>|<textFilter>) ¦ (<str>|<textFilter>) ¦ (<str>|<textFilter>) ¦ <str>.<textMethod> ¦ <str>.<textMethod> ¦ (<list>|join(<str>))
    ¦ ('<percent>' % (<num>,)) ¦ ('<percent>|<percent>'|format(<any>, <num>)) ¦ '{:<spec>}'.format(<num>) ¦ '{:<spec>}'.format(<any>)
    ¦ ((<num>)|filesizeformat(<bool>)) ¦ (<dict>|xmlattr(<bool>)) ¦ ({'k': [<any>, prose ~ <str>], <str>: <any>}|pprint) ¦ ((<str> * 3)|pprint)`,
  bound: ' ¦ <small> ¦ none',
  finder: 'find ¦ rfind ¦ count ¦ index ¦ rindex',
  textFilter: `upper ¦ lower ¦ title ¦ capitalize ¦ trim ¦ trim(<str>) ¦ string ¦ e ¦ safe ¦ forceescape ¦ tojson ¦ tojson(<small>) ¦ urlencode
    ¦ reverse ¦ first ¦ last ¦ striptags ¦ center(<int>) ¦ replace(<str>, <str>) ¦ replace(<str>, <any>, <small>) ¦ indent(<small>, <bool>, <bool>)
    ¦ truncate(<int>, <bool>, <str>, <small>) ¦ truncate(9) ¦ wordwrap(<int>) ¦ wordwrap(<small>, <bool>, '/', false) ¦ wordwrap(9, <bool>)`,
  textMethod: `upper() ¦ lower() ¦ title() ¦ capitalize() ¦ swapcase() ¦ casefold() ¦ strip() ¦ lstrip(<str>) ¦ rstrip(<str>) ¦ zfill(<int>)
    ¦ center(<int>, '*') ¦ ljust(<int>) ¦ rjust(<int>, <str>) ¦ replace(<str>, <str>, <small>) ¦ removeprefix(<str>) ¦ removesuffix(<str>) ¦ join(<list>)`,
  percent: '%s ¦ %<flag><flag><width><precision><type> ¦ %<flag><width><precision><type>',
  flag: ' ¦ - ¦ + ¦ 0 ¦ #',
  width: ' ¦ 4 ¦ 8 ¦ 13',
  precision: ' ¦ ¦ .0 ¦ .2 ¦ .17',
  type: 'd ¦ s ¦ f ¦ e ¦ g ¦ G ¦ x ¦ X ¦ o ¦ r',
  spec: '<width> ¦ <align><flag><width><grouping><precision><specType> ¦ <align><width><grouping><precision><specType>',
  align: ' ¦ ¦ > ¦ *^ ¦ 0= ¦ .<',
  grouping: ' ¦ ¦ , ¦ _',
  specType: ' ¦ ¦ d ¦ f ¦ e ¦ g ¦ % ¦ x ¦ b ¦ s',
  list: `hosts ¦ nums ¦ rows ¦ [] ¦ ['b', 'A', 'a'] ¦ [<any>, <any>] ¦ [<num>, <num>, <num>] ¦ (<any>,) ¦ (<str>, <str>) ¦ (<list> + <list>)
    ¦ (<list> * <small>) ¦ <list>[<bound>:<bound>:<bound>] ¦ (<list>|<listFilter>|list) ¦ (<list>|<listFilter>|list) ¦ (<any>|<listFilter>)
    ¦ (rows|<rowFilter>|list) ¦ <str>.<splitter> ¦ <str>.<splitter> ¦ range(<int>) ¦ (range(<int>, <int>, <small>)|list) ¦ <dict>.<view>()
    ¦ (<dict>|dictsort(<bool>, 'value')) ¦ (<dict>|dictsort) ¦ (<dict>|items|list)`,
  listFilter: `list ¦ sort ¦ sort(<bool>, <bool>) ¦ unique ¦ reverse ¦ select ¦ reject ¦ select('<test>') ¦ reject('<comparison>', <any>)
    ¦ map('string') ¦ map('int') ¦ batch(<small>) ¦ batch(2, <any>) ¦ slice(<small>) ¦ slice(2, <any>)`,
  rowFilter: `map(attribute=<field>) ¦ map(attribute=<field>, default=<any>) ¦ selectattr(<field>) ¦ rejectattr(<field>, '<test>')
    ¦ selectattr(<field>, '<comparison>', <any>) ¦ sort(attribute=<field>) ¦ groupby(<field>) ¦ unique(attribute=<field>) ¦ max(attribute=<field>)`,
  field: `'id' ¦ 'cpu' ¦ 'zone' ¦ 'tags.0' ¦ 'note'`,
  splitter: `split() ¦ split(<str>) ¦ split(none, <small>) ¦ rsplit(none, <small>) ¦ rsplit(<str>, <small>) ¦ splitlines(<bool>) ¦ partition(<str>) ¦ rpartition(<str>)`,
  view: 'keys ¦ values ¦ items',
  dict: `tags ¦ {} ¦ rows[0] ¦ {<str>: <any>, <str>: <any>} ¦ {<any>: <any>, <num>: 1} ¦ dict(tags, b=<any>)`,
  bool: `true ¦ false ¦ <any> <comparison> <any> ¦ <num> <comparison> <num> <comparison> <num> ¦ <str> <comparison> <str> ¦ <list> <comparison> <list>
    ¦ (not <any>) ¦ <any> in <list> ¦ <str> not in <any> ¦ (<any> is <test>) ¦ (<any> is not <test>) ¦ (<num> is divisibleby 3)
    ¦ <str>.startswith(<str>, <int>) ¦ <str>.endswith((<str>, <str>)) ¦ <str>.is<kind>()`,
  comparison: '== ¦ != ¦ < ¦ <= ¦ > ¦ >=',
  kind: 'lower ¦ upper ¦ alpha ¦ alnum ¦ digit ¦ space ¦ ascii ¦ numeric ¦ decimal',
  test: `defined ¦ undefined ¦ none ¦ boolean ¦ true ¦ false ¦ integer ¦ float ¦ number ¦ string ¦ mapping ¦ sequence ¦ iterable ¦ escaped
    ¦ lower ¦ upper ¦ odd ¦ even`,
  any: `n ¦ s ¦ none ¦ nums ¦ 1.0 ¦ <int> ¦ <num> ¦ <num> ¦ <str> ¦ <str> ¦ <str> ¦ <list> ¦ <list> ¦ <dict> ¦ <bool> ¦ <bool> ¦ <any> and <any> ¦ <any> or <any>
    ¦ (<any> if <any> else <any>) ¦ (<any> if <bool>) ¦ <list>[<small>] ¦ <dict>[<any>]|default(<any>) ¦ <dict>.get(<any>) ¦ <list>|min
    ¦ <list>|first ¦ <list>|last ¦ <list>|sum ¦ <any>|default(<any>, true) ¦ <any> <op> <any> ¦ <any> ~ <any> ¦ tags.missing`,
  text: 'a ¦ \\n ¦ \\r\\n b \\n ¦ } ¦ #} ¦ {{ v }} ¦ {{ v }}',
  trim: ' ¦ ¦ -',
  block: `<text> ¦ <text> ¦ <block> <block> ¦ <block>\\n<block> ¦ {{<trim> <any> <trim>}} ¦ {#<trim> c <trim>#} ¦ {%<trim> set v = <any> <trim>%}
    ¦ {% if <any> <trim>%}<block>{%<trim> elif <bool> %}<block>{% else <trim>%} <block>{% endif <trim>%}
    ¦ {% for v in <list> <trim>%} <block>{{ loop.<position> }} {%<trim> else %}<block>{% endfor %}
    ¦ {% for w in <list> if w %}<block>{{ loop.<position> }}{% endfor %} ¦ {% set v %}<block>{% endset %}
    ¦ {%<trim> raw <trim>%} <text> {%<trim> endraw <trim>%}`,
  position: `index ¦ index0 ¦ revindex ¦ revindex0 ¦ first ¦ last ¦ length ¦ previtem|d ¦ nextitem|d ¦ cycle(1, 2)`,
  value: '<any> ¦ <num> ¦ <str> ¦ <str> ¦ <list> ¦ <bool>',
  // A value is shown inside a list too, where `'1'`, `1` and `Markup('1')` differ.
  template:
    '{% set r = <value> %}{{ r }} {{ [r] }} ¦ {% set r = <value> %}{{ r }} {{ [r] }} ¦ {{ <value> }} ¦ {% set v = s %}<block> <block>',
};

const FORMS = Object.fromEntries(
  Object.entries(GRAMMAR).map(([rule, forms]) => [rule, forms.split('¦').map((form) => form.trim())]),
);

function expand(rule: string, depth: number, choices: Iterator<number>): string {
  const plain = FORMS[rule].filter((form) => !/<\w+>/.test(form));
  const forms = depth <= 0 && plain.length > 0 ? plain : FORMS[rule];
  const form = forms[choices.next().value % forms.length];
  const text =
    rule === 'text' || rule === 'block' ? form.replaceAll('\\n', '\n').replaceAll('\\r', '\r') : form;
  return text.replace(/<(\w+)>/g, (_, inner) => expand(inner, depth - 1, choices));
}

/** Templates that use most of the language, with types that mostly fit. */
export function randomTemplates(seed: number, count: number): string[] {
  const streams = fc.sample(fc.noBias(fc.infiniteStream(fc.nat())), { seed, numRuns: count });
  return [...new Set(streams.map((choices, i) => expand('template', 4 + (i % 3), choices)))];
}
