/** `randomUUID` exists only on HTTPS and localhost. */
export function randomKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}
