import { readdirSync, readFileSync } from 'node:fs';
import { readDocument } from '../../src/definition/read.ts';

/** By slug, which is also the file's name. */
export const EXAMPLES: Record<string, any> = Object.fromEntries(
  readdirSync('examples').map((file) => [
    file.replace('.yaml', ''),
    readDocument(readFileSync(`examples/${file}`, 'utf8')).value,
  ]),
);
