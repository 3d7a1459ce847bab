export const skillText = (name, description = `Does ${name}.`, body = `Body of ${name}.`, more = '') =>
  `---\nname: ${name}\ndescription: ${description}\n${more}---\n\n${body}\n`;
