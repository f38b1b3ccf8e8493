import { type ComponentType, type ReactNode, useEffect, useState } from 'react';

/**
 * A component whose code is fetched when it is first shown. With `lazy`, React would hold it back until
 * 300 ms have passed, however soon the code came.
 */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  let Loaded: ComponentType<Props> | undefined;
  // biome-ignore lint/correctness/noComponentHookFactories: like `lazy`, it is called once, as a module loads.
  return function OnDemand(props): ReactNode {
    const [outcome, setOutcome] = useState<{ error?: Error } | undefined>(Loaded && {});
    useEffect(() => {
      if (outcome) return;
      load().then(
        (component) => {
          Loaded = component;
          setOutcome({});
        },
        (error) => setOutcome({ error }),
      );
    }, [outcome]);
    if (outcome?.error) throw outcome.error;
    return Loaded && <Loaded {...props} />;
  };
}
