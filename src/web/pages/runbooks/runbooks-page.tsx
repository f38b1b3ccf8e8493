export const RunbooksPage = (): null => null;
