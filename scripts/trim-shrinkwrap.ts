// npm installs all that a dependency's shrinkwrap lists, development tools included. So the package gets
// one without them, and `restore` puts the whole one back.
import { constants, copyFileSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

const SHRINKWRAP = 'npm-shrinkwrap.json';
const WHOLE = 'npm-shrinkwrap.whole.json';

if (process.argv[2] === 'restore') renameSync(WHOLE, SHRINKWRAP);
else {
  copyFileSync(SHRINKWRAP, WHOLE, constants.COPYFILE_EXCL);
  const lock = JSON.parse(readFileSync(SHRINKWRAP, 'utf8'));
  // TypeScript counts as optional, since i18next names it as a peer.
  lock.packages = Object.fromEntries(
    Object.entries<Record<string, unknown>>(lock.packages).filter(
      ([, { dev, devOptional, optional }]) => !(dev || devOptional || optional),
    ),
  );
  delete lock.packages[''].devDependencies;
  writeFileSync(SHRINKWRAP, `${JSON.stringify(lock, null, 2)}\n`);
}
