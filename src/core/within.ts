/** The work's result, or undefined once `ms` have passed. The work itself goes on. */
export function within<Value>(ms: number, work: Promise<Value>): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, undefined);
    work.finally(() => clearTimeout(timer)).then(resolve, reject);
  });
}
