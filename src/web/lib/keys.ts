import type { KeyboardEvent } from 'react';

/** Whether an input method is using the key. Some browsers send the Enter that ends its word after they say that it has ended. */
export function isComposing({ nativeEvent }: KeyboardEvent): boolean {
  return nativeEvent.isComposing || nativeEvent.keyCode === 229;
}
