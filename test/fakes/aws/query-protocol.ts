import type { Shape } from '../../../src/actions/aws/operation.ts';

const escapeXml = (text: string) => text.replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`);

export const tag = (name: string, content: string) => `<${name}>${content}</${name}>`;

/** Reads a Query or EC2 request back into the SDK's input. It takes from `fields` each one that it uses. */
export function readForm(fields: Map<string, string>, shape: Shape, isEc2: boolean, prefix = ''): any {
  if (prefix && ![...fields.keys()].some((key) => key === prefix || key.startsWith(`${prefix}.`))) return;
  if (shape.isStructSchema() || shape.isUnitSchema()) {
    const members = [...shape.structIterator()].map(([name, member]) => {
      const { ec2QueryName, xmlName = name } = member.getMergedTraits() as any;
      const field = isEc2 ? (ec2QueryName ?? xmlName[0].toUpperCase() + xmlName.slice(1)) : xmlName;
      return [name, readForm(fields, member, isEc2, prefix ? `${prefix}.${field}` : field)];
    });
    return Object.fromEntries(members.filter(([, value]) => value !== undefined));
  }
  if (shape.isListSchema()) {
    const item = shape.getValueSchema();
    const stem = isEc2 ? prefix : `${prefix}.${item.getMergedTraits().xmlName ?? 'member'}`;
    return numbered((n) => readForm(fields, item, isEc2, `${stem}.${n}`));
  }
  if (shape.isMapSchema()) {
    const parts = [shape.getKeySchema(), shape.getValueSchema()];
    const entries = numbered((n) => {
      const entry = parts.map((part, i) => {
        const name = part.getMergedTraits().xmlName ?? ['key', 'value'][i];
        return readForm(fields, part, isEc2, `${prefix}.entry.${n}.${name}`);
      });
      return entry[0] === undefined ? undefined : entry;
    });
    return Object.fromEntries(entries);
  }
  const text = fields.get(prefix);
  fields.delete(prefix);
  if (shape.isNumericSchema()) return Number(text);
  return shape.isBooleanSchema() ? text === 'true' : text;
}

/** Writes the SDK's output as the service's XML. A member that the real reply can't have throws. */
export function writeXml(value: any, shape: Shape): string {
  if (shape.isStructSchema() || shape.isUnitSchema()) {
    const members = Object.entries(value).filter(([, item]) => item !== undefined);
    return members
      .map(([name, item]) => {
        const member = shape.getMemberSchema(name);
        return tag(member.getMergedTraits().xmlName ?? name, writeXml(item, member));
      })
      .join('');
  }
  if (shape.isListSchema()) {
    const item = shape.getValueSchema();
    return value.map((one) => tag(item.getMergedTraits().xmlName ?? 'member', writeXml(one, item))).join('');
  }
  if (shape.isMapSchema()) {
    const entry = ([key, item]) =>
      tag('key', escapeXml(key)) + tag('value', writeXml(item, shape.getValueSchema()));
    return Object.entries(value)
      .map((pair) => tag('entry', entry(pair)))
      .join('');
  }
  return shape.isTimestampSchema() ? new Date(value).toISOString() : escapeXml(String(value));
}

export function writeXmlError(code: string, message: string, isEc2: boolean): string {
  const error = tag('Error', tag('Code', code) + tag('Message', escapeXml(message)));
  return isEc2 ? tag('Response', tag('Errors', error)) : tag('ErrorResponse', error);
}

function numbered(read: (n: number) => any): any[] {
  const items: any[] = [];
  for (let item = read(1); item !== undefined; item = read(items.length + 1)) items.push(item);
  return items;
}
