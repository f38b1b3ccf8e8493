import net from 'node:net';

// The SDKs call out by default. No test may leave this machine, whatever it forgets to configure.
Object.assign(process.env, {
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_ACCESS_KEY_ID: 'testing',
  AWS_SECRET_ACCESS_KEY: 'testing',
  AWS_ENDPOINT_URL: 'http://127.0.0.1:9',
  AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
});

const LOOPBACK = /^(localhost|127(\.\d+){3}|::1|::ffff:127(\.\d+){3})$/;
const connect = net.Socket.prototype.connect;

net.Socket.prototype.connect = function (this: net.Socket, ...args: any[]) {
  const first = Array.isArray(args[0]) ? args[0][0] : args[0];
  const options = typeof first === 'object' ? first : { host: typeof args[1] === 'string' ? args[1] : null };
  const host = options.path ? 'localhost' : (options.host ?? 'localhost');
  if (!LOOPBACK.test(host)) throw new Error(`A test tried to connect to ${host}.`);
  return connect.apply(this, args as any);
};
