// Installed beside Patchbay, so that a benchmark can run a function in the same extension host.
const { connect } = require('node:net');
const { createInterface } = require('node:readline');
const { runInThisContext } = require('node:vm');
const vscode = require('vscode');

exports.activate = () => {
  const bench = connect(process.env.BENCH_SOCKET);
  createInterface({ input: bench }).on('line', async (line) => {
    const { source, argument } = JSON.parse(line);
    const outcome = await runInThisContext(source)({ vscode, require }, argument).then(
      (value) => ({ value }),
      (error) => ({ error: error.stack }),
    );
    bench.write(`${JSON.stringify(outcome)}\n`);
  });
};
