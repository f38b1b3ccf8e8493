export const RunPage = (): null => null;
