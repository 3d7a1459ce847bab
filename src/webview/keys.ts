/**
 * The editor replays every key that reaches a page's window to its own keybindings, a moment later. A key that the
 * page has used would act twice: the Enter that sent a message could also accept a picker that has opened since.
 */
export function keepUsedKeys(): void {
  document.addEventListener('keydown', (event) => {
    if (event.defaultPrevented) event.stopPropagation();
  });
}

/** Such as Ctrl+Tab or Ctrl+PageDown, which belong to the editor. Ctrl+Enter is the page's own. */
export const isEditorShortcut = ({ ctrlKey, altKey, metaKey, key }: KeyboardEvent): boolean =>
  (ctrlKey || altKey || metaKey) && key !== 'Enter';
