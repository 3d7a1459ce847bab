// Writes docs/reference.md from the manifest. With --check it fails if that page is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';

const PAGE = 'docs/reference.md';
const {
  configuration,
  commands,
  menus,
  keybindings = [],
} = JSON.parse(readFileSync('package.json', 'utf8')).contributes;

const code = (text) => `\`${text}\``;
const row = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|').replaceAll(/\s+/g, ' ')).join(' | ')} |`;
const table = (heads, rows) => [heads, heads.map(() => '-'), ...rows].map(row).join('\n');

function settingRow([name, setting]) {
  const text = (setting.markdownDescription ?? setting.description).replaceAll(/`#(.+?)#`/g, '`$1`');
  const choices = (setting.enum ?? setting.items?.enum)?.map(code).join(', ');
  return [code(name), code(JSON.stringify(setting.default)), choices ? `${text} Choices: ${choices}.` : text];
}

function commandRow({ command, title }) {
  const isHidden = menus.commandPalette?.some((item) => item.command === command && item.when === 'false');
  const key = keybindings.find((binding) => binding.command === command)?.key;
  return [isHidden ? `${title} (menus only)` : title, code(command), key ? code(key) : ''];
}

const page = `# Settings and commands

\`npm run reference\` writes this page from \`package.json\`.

## Settings

${table(['Setting', 'Default', 'Meaning'], Object.entries(configuration.properties).map(settingRow))}

## Commands

In the Command Palette each begins with **Patchbay:**.

${table(
  ['Command', 'Id', 'Key'],
  commands.map(commandRow).toSorted((a, b) => a[0].localeCompare(b[0])),
)}
`;

const formatted = await format(page, { ...(await resolveConfig(PAGE)), filepath: PAGE });
if (!process.argv.includes('--check')) writeFileSync(PAGE, formatted);
else if (readFileSync(PAGE, 'utf8') !== formatted) {
  console.error(`${PAGE} does not match package.json. Run \`npm run reference\`.`);
  process.exitCode = 1;
}
