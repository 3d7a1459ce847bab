import { join } from 'node:path';
import { fromCondaForge } from './conda.js';

/** A Python that has FastMCP: the one that PATCHBAY_PYTHON names, else one installed on first use. */
export const fastmcpPython = () => process.env.PATCHBAY_PYTHON || join(fromCondaForge('fastmcp', '3.1.0'), 'python');
