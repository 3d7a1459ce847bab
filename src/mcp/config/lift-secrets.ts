import { looksSecret } from '../../config/secrets';
import { namesOf, references } from '../../config/variables';
import type { ServerConfig } from '../config';

/** What a README writes where the reader's own value belongs. */
const PLACEHOLDER =
  /^<.+>$|^\{\{?[\w -]+\}\}?$|(^|[\W_])(your|insert|replace|paste)[-_ ]|[-_ ]here$|x{5}|\*{3}|\.{3}$|…/i;
const WORD = /[^\s"']+/g;
const SCHEME = /^(Bearer|Basic|Token) +(?=\S)/i;
/** `--name=value`, `NAME=value` or `Name: value`, as one argument. */
const NAMED = /^(?<lead>(?:--?[\w-]+=(?=\w+=))?-{0,2}(?<name>[A-Za-z][\w-]*)(?:=|: *(?!\/)))(?<value>.+)$/s;

/** Within longer text: a member of some JSON, a bearer token, and a blank such as `<project-ref>`. */
const MEMBER = /(?<="([\w-]+)"\s*:\s*")[^"\\]+(?=")/g;
const BEARER = /(?<=\bBearer +)[\w.~+/=-]{8,}/g;
const BLANK = /<([A-Z][A-Z\d_]{2,}|\w+[-_ ][\w -]+)>/g;

export interface Lifted {
  config: ServerConfig;
  /** By input id. A placeholder has no value: the user must be asked. */
  secrets: Record<string, string | undefined>;
}

/** The entry with `${input:id}` in place of each secret that is written into it. */
export function liftSecrets(config: ServerConfig): Lifted {
  const secrets: Lifted['secrets'] = {};
  const taken = new Set(namesOf('input', config));

  const asInput = (name: string, value: string) => {
    const stem = name.replace(/[^\w.-]+/g, '-').replace(/^-+/, '') || 'secret';
    let id = stem;
    for (let suffix = 2; taken.has(id); suffix++) id = `${stem}-${suffix}`;
    taken.add(id);
    secrets[id] = value === '' || PLACEHOLDER.test(value) ? undefined : value;
    return `\${input:${id}}`;
  };
  const inText = (text: string): string =>
    text
      .replace(MEMBER, (value, name: string) => inValue(name, value))
      .replace(BEARER, (token) => asInput('token', token))
      .replace(BLANK, (blank, name: string) => asInput(name, blank));
  const inUrl = (url: string) =>
    url
      .replace(/(?<=^[\w+]+:\/\/[^/@:]*:)[^/]+(?=@)/, (text) => (isVariable(text) ? text : asInput('password', text)))
      .replace(/(?<=[?&]([\w-]+)=)[^&#]+/g, (value, name: string) => inValue(name, value))
      .replace(BLANK, (blank, name: string) => asInput(name, blank));
  const inValue = (name: string, text: string): string => {
    const scheme = SCHEME.exec(text)?.[0] ?? '';
    const value = text.slice(scheme.length);
    if (/^[\w+]+:\/\//.test(value) && (hasCredentials(value) || !looksSecret(name, value))) return inUrl(text);
    return !isVariable(value) && (scheme || looksSecret(name, value)) ? scheme + asInput(name, value) : inText(text);
  };
  const inRecord = (record: Record<string, string>) =>
    Object.fromEntries(Object.entries(record).map(([name, value]) => [name, inValue(name, value)]));
  const inArgument = (argument: string, index: number, all: string[]) => {
    const flag = /^--?[\w-]+$/.exec(all[index - 1] ?? '')?.[0] ?? '';
    if (!argument.startsWith('-') && looksSecret(flag, argument)) return inValue(flag, argument);
    const named = NAMED.exec(argument)?.groups;
    return named ? named.lead + inValue(named.name!, named.value!) : inValue('', argument);
  };
  const inLine = (line: string) => {
    const words = line.match(WORD) ?? [];
    let index = 0;
    return inText(line.replace(WORD, (word) => inArgument(word, index++, words)));
  };

  if ('command' in config) {
    const { command, args, env } = config;
    return {
      config: {
        ...config,
        command: inLine(command),
        ...(args && { args: args.map(inArgument) }),
        ...(env && { env: inRecord(env) }),
      },
      secrets,
    };
  }
  const { url, headers, oauth } = config;
  const lifted = { ...config, url: inUrl(url), ...(headers && { headers: inRecord(headers) }) };
  if (oauth?.clientSecret) lifted.oauth = { ...oauth, clientSecret: inValue('clientSecret', oauth.clientSecret) };
  return { config: lifted, secrets };
}

const isVariable = (text: string) => text.includes('$${') || references(text).length > 0;
const hasCredentials = (url: string) => /^[^/]*\/\/[^/@:]*:[^/]+@/.test(url);
