export const EditorPage = (): null => null;
