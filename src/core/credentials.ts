/** What stands for a secret in any output. */
export const MASK = '[masked]';

/** By its end, so that `SecretId` and `token_name`, which tell an approver what is touched, are not among them. */
const CREDENTIAL_NAME =
  /(passw(or)?d|passphrase|token|secret([-_]?(string|value|binary))?|(api|access|private|secret)[-_]?key)$/i;

export function isCredentialName(name: string): boolean {
  return CREDENTIAL_NAME.test(name);
}
