import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';

/** `purpose` is bound to the sealed text, so that it can't be moved to another use. */
export interface Cipher {
  seal(text: string, purpose: string): string;
  /** With the current key or the old one. Undefined if the key or the purpose is another, or the text was altered. */
  open(sealed: string, purpose: string): string | undefined;
  /** Whether it opens without the old key. */
  isCurrent(sealed: string, purpose: string): boolean;
}

export type SecretKind = 'connection' | 'trigger' | 'agent';

const ALGORITHM = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** `id` is `project/name`. This is part of the stored format. */
export function purposeOf(kind: SecretKind, id: string): string {
  return kind === 'connection' ? id : `${kind}:${id}`;
}

export function createCipher(secretKey: string, oldSecretKey?: string): Cipher {
  const key = derive(secretKey);
  const oldKey = oldSecretKey === undefined ? undefined : derive(oldSecretKey);
  return {
    seal(text, purpose) {
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv(ALGORITHM, key, nonce).setAAD(Buffer.from(purpose));
      return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]).toString(
        'base64',
      );
    },
    open: (sealed, purpose) =>
      openWith(key, sealed, purpose) ?? (oldKey && openWith(oldKey, sealed, purpose)),
    isCurrent: (sealed, purpose) => openWith(key, sealed, purpose) !== undefined,
  };
}

function derive(secretKey: string): Buffer {
  return Buffer.from(hkdfSync('sha256', secretKey, '', 'stored secrets', 32));
}

function openWith(key: Buffer, sealed: string, purpose: string): string | undefined {
  const bytes = Buffer.from(sealed, 'base64');
  try {
    const decipher = createDecipheriv(ALGORITHM, key, bytes.subarray(0, NONCE_BYTES))
      .setAAD(Buffer.from(purpose))
      .setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([
      decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)),
      decipher.final(),
    ]).toString();
  } catch {
    return undefined;
  }
}
