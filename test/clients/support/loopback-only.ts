import net from 'node:net';

// No SDK may look for credentials on a metadata service.
Object.assign(process.env, {
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_SDK_JS_SUPPRESS_MAINTENANCE_MODE_MESSAGE: '1',
  METADATA_SERVER_DETECTION: 'none',
});
for (const name of Object.keys(process.env)) {
  if (/^(https?|all|grpc)_proxy$/i.test(name)) Reflect.deleteProperty(process.env, name);
}

// An SDK that ignores the endpoint it was given must fail, and not call its vendor.
const connect = net.Socket.prototype.connect;
net.Socket.prototype.connect = function (this: net.Socket, ...args: any[]) {
  const [target, second] = args.flat();
  const host =
    (typeof target === 'object' ? target.host : typeof second === 'string' && second) || 'localhost';
  if (!/^(127\.0\.0\.1|::1|localhost)$/.test(host)) throw new Error(`These tests may not connect to ${host}`);
  return connect.apply(this, args as never);
};
