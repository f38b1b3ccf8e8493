import { type Message, msg } from '../text/message.ts';
import { quoted } from './listed.ts';

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
/** These say where a request goes or how it is framed. */
const RESERVED =
  /^(host|content-length|transfer-encoding|connection|keep-alive|upgrade|expect|te|trailer|proxy-.*)$/i;

export function headerNameFault(name: string): Message | undefined {
  if (!TOKEN.test(name)) return msg('definition.badHeaderName', { name: quoted(name) });
  return RESERVED.test(name) ? msg('definition.reservedHeader', { name }) : undefined;
}
