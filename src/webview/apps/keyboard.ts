// A frame can take the keyboard whenever it likes, and would get what the user is typing elsewhere.

const CHECK_MS = 30;

/** Runs in the app. Many focus a field as they start, which should count only once the user is in the app. */
export const POLITE_FOCUS = `for (const owner of [window, HTMLElement.prototype, SVGElement.prototype]) {
  const { focus } = owner;
  owner.focus = function (...options) { if (document.hasFocus()) focus.apply(this, options); };
}`;

/** Takes the keyboard from an app that has got round that. No event tells a page that its frame has the focus. */
export function guardKeyboard(refuge: HTMLElement): void {
  const isInApp = () => document.activeElement instanceof HTMLIFrameElement;
  refuge.tabIndex = -1;
  let wasInApp = false;
  setInterval(() => {
    if (isInApp() && !wasInApp && !navigator.userActivation.isActive) refuge.focus();
    wasInApp = isInApp();
  }, CHECK_MS);
}
