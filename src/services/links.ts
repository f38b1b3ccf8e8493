export function runUrl(publicUrl: string, { project, id }: { project: string; id: string }): string {
  return `${publicUrl}/p/${encodeURIComponent(project)}/runs/${id}`;
}
