import * as vscode from 'vscode';

export interface Parameter {
  name: string;
  description?: string;
  required?: boolean;
}

type Values = Record<string, string>;
type Complete = (argument: { name: string; value: string }, earlier: Values) => Promise<string[]>;

const TYPING_PAUSE_MS = 150;

/** Asks for the arguments of a prompt or a template, offering the server's completions. Undefined means cancelled. */
export async function askForArguments(title: string, parameters: readonly Parameter[], complete: Complete) {
  const values: Values = {};
  for (const [index, parameter] of parameters.entries()) {
    const picker = vscode.window.createQuickPick<Choice>();
    Object.assign(picker, { title: `${title}: ${parameter.name}`, step: index + 1, totalSteps: parameters.length });
    const value = await ask(picker, parameter, (typed) => complete({ name: parameter.name, value: typed }, values));
    if (value === undefined) return undefined;
    if (value !== '') values[parameter.name] = value;
  }
  return values;
}

interface Choice extends vscode.QuickPickItem {
  /** Missing for the choice that stands for whatever is in the box. */
  value?: string;
}

function ask(picker: vscode.QuickPick<Choice>, parameter: Parameter, complete: (typed: string) => Promise<string[]>) {
  let timer: NodeJS.Timeout | undefined;
  const offer = (completions: string[]) => {
    const typed = picker.value ? [{ label: picker.value }] : parameter.required ? [] : [{ label: 'Leave empty' }];
    const others = completions.filter((value) => value !== picker.value).map((value) => ({ label: value, value }));
    picker.items = [...typed, ...others].map((choice) => ({ ...choice, alwaysShow: true }));
  };
  const lookUp = async () => {
    const typed = picker.value;
    picker.busy = true;
    // Completions are a help: without them, typing still works.
    const completions = await complete(typed).catch(() => []);
    if (picker.value !== typed) return;
    picker.busy = false;
    offer(completions);
  };
  picker.placeholder = parameter.description;
  picker.ignoreFocusOut = true;
  picker.onDidChangeValue(() => {
    offer([]);
    clearTimeout(timer);
    timer = setTimeout(() => void lookUp(), TYPING_PAUSE_MS);
  });
  offer([]);
  picker.show();
  void lookUp();
  return new Promise<string | undefined>((resolve) => {
    picker.onDidHide(() => resolve(undefined));
    picker.onDidAccept(() => {
      const value = picker.selectedItems[0]?.value ?? picker.value;
      if (value || !parameter.required) resolve(value);
    });
  }).finally(() => {
    clearTimeout(timer);
    picker.dispose();
  });
}
