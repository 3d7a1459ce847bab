import type { Look } from '../../protocol/apps';

/** The specification's variables, each with the editor's that stands for it. */
const VARIABLES = {
  'color-background-primary': 'editor-background',
  'color-background-secondary': 'editorWidget-background',
  'color-background-tertiary': 'input-background',
  'color-background-inverse': 'editor-foreground',
  'color-background-info': 'inputValidation-infoBackground',
  'color-background-warning': 'inputValidation-warningBackground',
  'color-background-danger': 'inputValidation-errorBackground',
  'color-text-primary': 'editor-foreground',
  'color-text-secondary': 'descriptionForeground',
  'color-text-tertiary': 'input-placeholderForeground',
  'color-text-inverse': 'editor-background',
  'color-text-disabled': 'disabledForeground',
  'color-text-info': 'textLink-foreground',
  'color-text-success': 'testing-iconPassed',
  'color-text-warning': 'editorWarning-foreground',
  'color-text-danger': 'errorForeground',
  'color-border-primary': 'checkbox-border',
  'color-border-secondary': 'panel-border',
  'color-border-info': 'inputValidation-infoBorder',
  'color-border-warning': 'inputValidation-warningBorder',
  'color-border-danger': 'inputValidation-errorBorder',
  'color-ring-primary': 'focusBorder',
  'font-sans': 'font-family',
  'font-mono': 'editor-font-family',
};

export function readLook(stage: Element): Look {
  const style = getComputedStyle(stage);
  const variables = Object.entries(VARIABLES)
    .map(([name, source]) => [`--${name}`, style.getPropertyValue(`--vscode-${source}`)] as const)
    .filter(([, value]) => value);
  return {
    theme: style.colorScheme === 'dark' ? 'dark' : 'light',
    styles: { variables: Object.fromEntries(variables) },
    containerDimensions: { width: stage.clientWidth, height: stage.clientHeight },
  };
}

/** The editor applies a theme by rewriting the root's style. */
export function watchLook(stage: Element, changed: () => void): void {
  new MutationObserver(changed).observe(document.documentElement, { attributeFilter: ['style'] });
  new ResizeObserver(changed).observe(stage);
}
