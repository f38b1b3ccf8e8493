import { type Cipher, purposeOf, type SecretKind } from './cipher.ts';
import type { Database } from './database.ts';
import type { EditLock } from './edit-lock.ts';

export interface SealedSecret {
  kind: SecretKind;
  /** `project/name`. */
  id: string;
  /** Which key opens it. */
  key: 'current' | 'old' | 'neither';
  /** Seals it with the current key, in one write. */
  reseal(): Promise<void>;
}

/** Everything that is stored encrypted, in every project. */
export type SealedSecrets = () => Promise<SealedSecret[]>;

interface Place {
  kind: SecretKind;
  collection: string;
  field: string;
}

const PLACES: Place[] = [
  { kind: 'connection', collection: 'connections', field: 'sealed' },
  { kind: 'trigger', collection: 'triggers', field: 'sealedSecret' },
  { kind: 'agent', collection: 'agents', field: 'sealedSecret' },
];

export function createSealedSecrets({ db }: Database, cipher: Cipher, editLock: EditLock): SealedSecrets {
  async function secretsIn({ kind, collection, field }: Place): Promise<SealedSecret[]> {
    const documents = db.collection(collection);
    const found = await documents.find({ [field]: { $type: 'string' } }).toArray();
    return found.map(({ _id, project, name, [field]: sealed }) => {
      const id = `${project}/${name}`;
      const purpose = purposeOf(kind, id);
      const text = cipher.open(sealed, purpose);
      return {
        kind,
        id,
        key: text === undefined ? 'neither' : cipher.isCurrent(sealed, purpose) ? 'current' : 'old',
        async reseal() {
          if (text === undefined) return;
          // An edit under way would put the old text back, and one made since must not be undone.
          await editLock(project, () =>
            documents.updateOne({ _id, [field]: sealed }, { $set: { [field]: cipher.seal(text, purpose) } }),
          );
        },
      };
    });
  }
  return async () => (await Promise.all(PLACES.map(secretsIn))).flat();
}
