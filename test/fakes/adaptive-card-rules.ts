import { createRequire } from 'node:module';
import { objectsIn } from './slack/service.ts';

export { cardButtons, cardInputs, cardLinks, cardText, reveal, submission } from './teams/card-reading.ts';

// The package's main entry does not load under Node; its bundle does.
const AC = createRequire(import.meta.url)('adaptivecards/dist/adaptivecards.js');

const ELEMENT = 'id isVisible separator spacing height fallback requires';
const BOX = `${ELEMENT} selectAction style bleed minHeight`;
const FILLED = 'items backgroundImage verticalContentAlignment rtl';
const INPUT = `${ELEMENT} id! label isRequired errorMessage value`;
const ACTION = 'id title iconUrl style mode tooltip isEnabled fallback requires';
const FONT = 'color fontType isSubtle size weight';
const CELLS = 'horizontalCellContentAlignment verticalCellContentAlignment';

/** The properties of each type in version 1.5; `!` marks those that must not be empty. The parser checks neither. */
const PROPERTIES: Record<string, string> = {
  AdaptiveCard:
    '$schema version body actions selectAction fallbackText backgroundImage minHeight speak lang rtl refresh verticalContentAlignment msteams',
  TextBlock: `${ELEMENT} ${FONT} text! horizontalAlignment maxLines wrap style`,
  RichTextBlock: `${ELEMENT} inlines! horizontalAlignment`,
  TextRun: `${FONT} text! highlight italic strikethrough underline selectAction`,
  Image: `${ELEMENT} url! altText backgroundColor horizontalAlignment selectAction size style width msteams`,
  ImageSet: `${ELEMENT} images! imageSize`,
  FactSet: `${ELEMENT} facts!`,
  Container: `${BOX} ${FILLED}`,
  ColumnSet: `${BOX} columns horizontalAlignment`,
  Column: `${BOX} ${FILLED} width`,
  Table: `${ELEMENT} ${CELLS} columns rows firstRowAsHeader showGridLines gridStyle`,
  TableRow: `${CELLS} cells style`,
  TableCell: `${BOX} ${FILLED}`,
  ActionSet: `${ELEMENT} actions!`,
  CodeBlock: `${ELEMENT} codeSnippet! language startLineNumber`,
  'Input.Text': `${INPUT} isMultiline maxLength placeholder regex style inlineAction`,
  'Input.Number': `${INPUT} min max placeholder`,
  'Input.Date': `${INPUT} min max placeholder`,
  'Input.Time': `${INPUT} min max placeholder`,
  'Input.Toggle': `${INPUT} title! valueOn valueOff wrap`,
  'Input.ChoiceSet': `${INPUT} choices isMultiSelect style placeholder wrap`,
  'Action.Execute': `${ACTION} verb data associatedInputs`,
  'Action.Submit': `${ACTION} data associatedInputs`,
  'Action.OpenUrl': `${ACTION} url!`,
  'Action.ShowCard': `${ACTION} card!`,
  'Action.ToggleVisibility': `${ACTION} targetElements!`,
};

/** Why Teams would refuse this card, or draw it wrongly. Empty when it is fine. */
export function adaptiveCardViolations(card: any): string[] {
  if (card?.type !== 'AdaptiveCard') return ['the card is not of type AdaptiveCard'];
  // What is inside `data` and `msteams` is free-form, whatever `type` it claims.
  const drawn = JSON.parse(
    JSON.stringify(card, (key, value) => (key === 'data' || key === 'msteams' ? {} : value)),
  );
  const nodes = objectsIn(drawn).filter((node) => node.type);
  const ids = nodes.map((node) => node.id);
  return [
    ...parserViolations(drawn),
    ...nodes.flatMap(propertyViolations),
    card.version !== '1.5' && `the version is ${card.version}, not 1.5`,
    JSON.stringify(card).length * 2 > 100_000 && 'the card is larger than 100 KB as UTF-16',
    ...nodes
      .flatMap((node) => node.targetElements ?? [])
      .map((target) => target.elementId ?? target)
      .map((id) => !ids.includes(id) && `no element has the id ${id} to toggle`),
    ...mentionViolations(
      nodes
        .flatMap((node) => (node.type === 'TextBlock' ? node.text : (node.facts?.map(Object.values) ?? [])))
        .join(),
      card.msteams?.entities,
    ),
  ].filter((each) => each !== false);
}

function parserViolations(card: any): string[] {
  const copy = structuredClone(card);
  // CodeBlock is Teams' own, and unknown to the parser.
  for (const node of objectsIn(copy))
    if (node.type === 'CodeBlock') Object.assign(node, { type: 'TextBlock' });
  const parsed = new AC.AdaptiveCard();
  const context = new AC.SerializationContext(AC.Versions.v1_5);
  parsed.parse(copy, context);
  const parsing = Array.from({ length: context.eventCount }, (_, index) => context.getEventAt(index));
  return [...parsing, ...parsed.validateProperties().validationEvents].map((event) => event.message);
}

function propertyViolations(node: any): (string | false)[] {
  const { type } = node;
  if (!Object.hasOwn(PROPERTIES, type)) return [`Teams does not draw ${type}`];
  const listed = PROPERTIES[type]!.split(' ');
  const known = ['type', ...listed.map((name) => name.replace('!', ''))];
  const required = listed.filter((name) => name.endsWith('!')).map((name) => name.slice(0, -1));
  return [
    ...Object.keys(node).map((name) => !known.includes(name) && `${type} has no property ${name}`),
    ...required.map((name) => (!node[name] || node[name].length === 0) && `${type} needs ${name}`),
    type.startsWith('Action.') &&
      (node.style ?? 'default') !== 'default' &&
      `Teams has no ${node.style} buttons`,
    type === 'Action.Submit' && 'isEnabled' in node && 'Teams has no isEnabled on Action.Submit',
  ];
}

/** A mention needs both its `<at>` tag in text that renders markup and an entity with the same text. */
export function mentionViolations(text: string, entities: any[] = []): string[] {
  const declared = entities.filter((entity) => entity.type === 'mention').map((entity) => entity.text);
  const tags: string[] = text.match(/<at>.*?<\/at>/g) ?? [];
  return [
    ...declared.filter((tag) => !tags.includes(tag)).map((tag) => `the mention ${tag} is not in the text`),
    ...tags.filter((tag) => !declared.includes(tag)).map((tag) => `${tag} has no mention entity`),
  ];
}
