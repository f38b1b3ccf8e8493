/** Whether a `url` is more than a path. A browser's parser reads a backslash as a slash. */
export function namesHost(url: string): boolean {
  return /^([a-z][a-z\d+.-]*:)?[/\\]{2}/i.test(url);
}

export function parseWebAddress(url: string): URL | undefined {
  return (/^https?:\/\/[^/\\]/i.test(url) && URL.parse(url)) || undefined;
}
