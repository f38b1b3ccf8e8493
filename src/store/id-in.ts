/** The id of a trigger or an agent. Neither part can hold a slash. */
export function idIn(project: string, name: string): string {
  return `${project}/${name}`;
}
