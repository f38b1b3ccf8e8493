/** The result of `work`, or undefined if that takes longer than `ms`. The work goes on either way. */
export async function within<Result>(
  ms: number,
  work: Promise<Result>,
): Promise<{ result: Result } | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(resolve, ms, undefined);
  });
  try {
    return await Promise.race([work.then((result) => ({ result })), late]);
  } finally {
    clearTimeout(timer);
  }
}
