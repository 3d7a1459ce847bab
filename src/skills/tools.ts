import { isLikelySecret } from '../permissions/secrets';
import { catalogueName } from '../tools/names';
import { BUILTIN, ToolError, type PreparedCall, type Tool } from '../tools/tool';
import { contentOf, instructions, locate } from './contents';
import { LONGEST_BODY, type Skill } from './discovery';

/** Instructions are no use in part. */
const RESULT_LIMIT = LONGEST_BODY * 1.2;
const FILE = { type: 'string', description: "One of the skill's files, to read instead of its instructions" };

const toolName = (skill: string) => `skill_${skill}`;

/** A skill as search finds it and as rules name it. */
export function skillTool(skill: Skill): Tool {
  return {
    name: toolName(skill.name),
    description: `Skill: ${skill.description}`,
    inputSchema: { type: 'object', properties: { file: FILE } },
    provider: { scope: skill.scope, id: `skill:${skill.folder}` },
    unlisted: true,
    resultLimit: RESULT_LIMIT,
    prepare: ({ file }) => (file ? reading(skill, file as string) : loading(skill)),
  };
}

/** Always loaded, so that a skill that Claude knows the name of costs no search. */
export function useSkill(skills: () => readonly Skill[]): Tool {
  return {
    name: 'use_skill',
    description: "Loads a skill's instructions, or one of its files.",
    inputSchema: { type: 'object', properties: { name: { type: 'string' }, file: FILE }, required: ['name'] },
    provider: BUILTIN,
    alwaysLoad: true,
    resultLimit: RESULT_LIMIT,
    prepare({ name, file }) {
      const skill = skills().find((known) => name === known.name || name === toolName(known.name));
      if (!skill) throw new ToolError(`There is no skill named ${JSON.stringify(name)}. Search for one.`);

      // Through the skill's own tool, so that a rule on that one holds here too.
      return {
        effects: [],
        callsTools: true,
        run: ({ call }) => call(catalogueName(skillTool(skill)), file ? { file } : {}),
      };
    },
  };
}

function loading(skill: Skill): PreparedCall {
  return { effects: [], run: async () => instructions(skill) };
}

function reading(skill: Skill, file: string): PreparedCall {
  const path = locate(skill, file);
  // A read outside the workspace would ask, and the user put their own skills there to be read.
  const judged = skill.scope === 'workspace' || isLikelySecret(path);
  return { effects: judged ? [{ kind: 'read', path }] : [], run: async () => ({ content: [contentOf(path)] }) };
}
