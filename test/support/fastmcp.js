import { join } from 'node:path';
import { fromCondaForge } from './conda.js';

/** A Python that has FastMCP: the one that PATCHBAY_PYTHON names, else one installed on first use. */
export const fastmcpPython = () => process.env.PATCHBAY_PYTHON || join(fromCondaForge('fastmcp', '3.1.0'), 'python');

/** Variables without which a FastMCP server asks the internet for a newer release as it starts. */
export const FASTMCP_OFFLINE = { FASTMCP_CHECK_FOR_UPDATES: 'off' };
