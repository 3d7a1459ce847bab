// Preloaded into other people's programs that would listen on every interface, to keep them on loopback. It hooks the
// step below `listen`, because giving that a host makes it asynchronous, and some callers read the address at once.
const { prototype } = require('node:net').Server;

const bind = prototype._listen2;
prototype._listen2 = function (_address, port, _family, ...rest) {
  this.once('listening', () => process.send?.(this.address()));
  return bind.call(this, '127.0.0.1', port, 4, ...rest);
};
