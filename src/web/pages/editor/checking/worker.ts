import { examine, type Surroundings } from './examine.ts';

interface Request {
  text: string;
  revision: number;
  surroundings: Surroundings;
}

// Checking a long runbook takes longer than the time between two keys, so it has a thread of its own.
addEventListener('message', ({ data }: MessageEvent<Request>) => {
  postMessage({ revision: data.revision, report: examine(data.text, data.surroundings) });
});
