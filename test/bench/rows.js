// Prints one figure file's rows of the table.
const [name, data] = process.argv.slice(2);
const { default: measure } = await import(`./figures/${name}.js`);
for (const { figure, value, target = '' } of await measure({ data })) {
  console.log(`| ${figure} | ${value} | ${target} |`);
}
