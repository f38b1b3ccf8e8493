import type { RequestHandler } from 'express';
import { collectDefaultMetrics, Histogram, Registry } from 'prom-client';

const BUCKETS = [0.005, 0.025, 0.1, 0.5, 2.5, 10];
/** The default, 10 ms, keeps an idle process awake. */
const EVENT_LOOP_SAMPLE_MS = 100;

let ofProcess: Registry | undefined;

/** Answers `/metrics`, after `refresh`, and times every other request. */
export function serveMetrics(registry: Registry, refresh: () => Promise<void>): RequestHandler {
  const durations = new Histogram({
    name: 'runbook_http_request_duration_seconds',
    help: 'Time to answer an HTTP request.',
    labelNames: ['method', 'route', 'status'],
    buckets: BUCKETS,
    registers: [registry],
  });
  const scrape: RequestHandler = async (_request, response) => {
    await refresh();
    response.type(registry.contentType).end(await Registry.merge([registry, processRegistry()]).metrics());
  };

  return (request, response, next) => {
    if (request.method === 'GET' && request.path === '/metrics') return scrape(request, response, next);
    const began = performance.now();
    response.on('finish', () => {
      // The route's pattern, never the path: that holds names, and strangers can make up any number of them.
      const { method, route } = request;
      const status = `${Math.floor(response.statusCode / 100)}xx`;
      const labels = route ? { method, route: String(route.path), status } : { route: 'none', status };
      durations.observe(labels, (performance.now() - began) / 1000);
    });
    return next();
  };
}

/** Made at the first scrape, so that a process which nobody scrapes samples nothing. */
function processRegistry(): Registry {
  if (!ofProcess) {
    ofProcess = new Registry();
    collectDefaultMetrics({ register: ofProcess, eventLoopMonitoringPrecision: EVENT_LOOP_SAMPLE_MS });
  }
  return ofProcess;
}
