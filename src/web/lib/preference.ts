import { useSyncExternalStore } from 'react';

interface Preference<Value> {
  get(): Value;
  set(value: Value): void;
  use(): Value;
}

/** A choice that this browser remembers. `apply` puts it into effect, now and on every change. */
export function preference<Value extends string>(
  name: string,
  values: readonly Value[],
  fallback: Value,
  apply: (value: Value) => void,
): Preference<Value> {
  const listeners = new Set<() => void>();
  let current = values.find((value) => value === localStorage.getItem(name)) ?? fallback;
  apply(current);

  const get = (): Value => current;
  function subscribe(listener: () => void): () => void {
    listeners.add(listener);
    return () => listeners.delete(listener);
  }
  return {
    get,
    set(value) {
      current = value;
      localStorage.setItem(name, value);
      apply(value);
      for (const listener of listeners) listener();
    },
    use: () => useSyncExternalStore(subscribe, get),
  };
}
