export const RunbookPage = (): null => null;
