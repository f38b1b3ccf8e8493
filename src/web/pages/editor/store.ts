import { replaceEqualDeep } from '@tanstack/react-query';
import { createContext, use, useSyncExternalStore } from 'react';
import type { Json } from '../../../core/json.ts';
import { valueAt } from '../../../definition/value-at.ts';
import type { Finding, Outline, Report } from './checking/examine.ts';
import { type Model, openModel } from './document/model.ts';
import type { Path } from './document/path.ts';

interface EditorState {
  /** Rises with every edit. */
  revision: number;
  /** Rises when the whole text is replaced, which starts every view afresh. */
  generation: number;
  /** What the checks found, and what the server refused in the last save, until the next edit. */
  findings: Finding[];
  outline: Outline;
  callees: string[];
  /** A place to unfold and put the focus on, until it has it. */
  sought?: string;
}

/** The one definition behind all views. Each field listens for its own part, so a key redraws only that. */
export interface EditorStore {
  state(): EditorState;
  text(): string;
  /** Undefined while the text can't be read. */
  model(): Model | undefined;
  value(): Json | undefined;
  edit<Result>(change: (model: Model) => Result): Result | undefined;
  /** From the YAML view. */
  type(text: string): void;
  replace(text: string): void;
  report(report: Report): void;
  refuse(findings: readonly Finding[]): void;
  seek(place: string | undefined): void;
  subscribe(listener: () => void): () => void;
}

export function createEditorStore(initial: string): EditorStore {
  const listeners = new Set<() => void>();
  let state: EditorState = {
    revision: 0,
    generation: 0,
    findings: [],
    outline: { inputs: [], steps: [] },
    callees: [],
  };
  let typed = initial;
  // Opened when a form first asks, so typing YAML parses nothing on this thread.
  let opened: { model?: Model; value?: Json } | undefined;
  let [checked, refused]: [Finding[], Finding[]] = [[], []];

  function open(): NonNullable<typeof opened> {
    if (opened) return opened;
    const model = openModel(typed);
    opened = { model, value: model?.value() };
    return opened;
  }

  function update(changes: Partial<EditorState> = {}): void {
    const isNews = ({ path }: Finding): boolean =>
      !checked.some((each) => each.path === path && !each.isWarning);
    state = replaceEqualDeep(state, {
      ...state,
      ...changes,
      findings: [...checked, ...refused.filter(isNews)],
    });
    for (const listener of listeners) listener();
  }

  function revise(generation = state.generation): void {
    refused = [];
    update({ revision: state.revision + 1, generation, sought: undefined });
  }

  function retype(text: string, generation?: number): void {
    [typed, opened] = [text, undefined];
    revise(generation);
  }

  return {
    state: () => state,
    text: () => opened?.model?.text() ?? typed,
    model: () => open().model,
    value: () => open().value,
    edit(change) {
      const { model, value } = open();
      if (!model) return undefined;
      const result = change(model);
      opened = { model, value: replaceEqualDeep(value, model.value()) };
      revise();
      return result;
    },
    type: (text) => retype(text),
    replace: (text) => retype(text, state.generation + 1),
    report({ findings, outline = state.outline, callees = state.callees }) {
      checked = findings;
      update({ outline, callees });
    },
    refuse(findings) {
      refused = [...findings];
      update();
    },
    seek: (sought) => update({ sought }),
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

export const StoreContext = createContext<EditorStore | undefined>(undefined);

export function useStore(): EditorStore {
  const store = use(StoreContext);
  if (!store) throw new Error('Only the parts of the editor have its store.');
  return store;
}

/** `select` must give the same thing, by identity, for as long as nothing has changed. */
export function useEditor<Part>(select: (store: EditorStore) => Part): Part {
  const store = useStore();
  return useSyncExternalStore(store.subscribe, () => select(store));
}

export function useValueAt<Part>(path: Path, select: (value: Json | undefined) => Part): Part {
  return useEditor((store) => select(valueAt(store.value(), path)));
}

export function useValue(path: Path): [Json | undefined, (value: Json | undefined) => void] {
  const store = useStore();
  return [useValueAt(path, (value) => value), (value) => store.edit((model) => model.set(path, value))];
}

/** Calls back once edits have paused, and gives the way to stop. */
export function afterEdits(store: EditorStore, pauseMs: number, callback: () => void): () => void {
  let [seen, timer] = [store.state().revision, 0];
  const unsubscribe = store.subscribe(() => {
    if (seen === store.state().revision) return;
    seen = store.state().revision;
    clearTimeout(timer);
    timer = window.setTimeout(callback, pauseMs);
  });
  return () => {
    unsubscribe();
    clearTimeout(timer);
  };
}
