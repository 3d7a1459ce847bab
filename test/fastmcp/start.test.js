import { projectOf } from '../../src/workbench/starts.ts';
import { fastmcpPython } from '../support/fastmcp.js';
import { useHosts } from '../support/host.js';
import { assertProjectWorks, newProject } from '../support/starts.js';

describe('the Python project that Extend Claude creates', () => {
  const start = useHosts();

  it('serves its tool, resource and prompt on FastMCP', async () => {
    const words = { ...projectOf('python').entry, command: fastmcpPython(), cwd: newProject('python') };
    await assertProjectWorks(await start({ servers: { words } }));
  });
});
