import type { ComponentChildren } from 'preact';
import { request } from '../extension';
import type { FileReference } from './references';

export const isWebAddress = (url: string) => /^https?:\/\//i.test(url);

/** Keeps the click from the editor, which would open the address unchecked. */
const instead = (open: () => unknown) => (event: MouseEvent) => {
  event.preventDefault();
  event.stopPropagation();
  open();
};

export function WebLink({ url, children }: { url: string; children?: ComponentChildren }) {
  if (!isWebAddress(url)) return <>{children ?? url}</>;
  return (
    <a href={url} title={url} onClick={instead(() => request('openLink', { url }))}>
      {children ?? url}
    </a>
  );
}

export function FileLink({ reference, children }: { reference: FileReference; children: ComponentChildren }) {
  return (
    <a href="#" title={`Open ${reference.path}`} onClick={instead(() => request('openFile', reference))}>
      {children}
    </a>
  );
}
