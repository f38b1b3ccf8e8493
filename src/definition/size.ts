const encoder = new TextEncoder();

export function bytesOf(text: string): number {
  return encoder.encode(text).length;
}

export function charactersOf(text: string): number {
  return [...text].length;
}
