export const InboxPage = (): null => null;
