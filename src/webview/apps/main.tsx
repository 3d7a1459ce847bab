import '../../../media/styles/base.css';
import '../../../media/styles/app.css';
import { render } from 'preact';
import type { TabMessage, TabUpdate } from '../../protocol/apps';
import { listen } from '../messages';
import { Bar } from './bar';
import { Frame } from './frame';
import { guardKeyboard } from './keyboard';
import { readLook, watchLook } from './look';

declare function acquireVsCodeApi(): { postMessage(message: TabMessage): void };

const vscode = acquireVsCodeApi();
const tell = (message: TabMessage) => vscode.postMessage(message);
const header = document.body.appendChild(document.createElement('header'));
const stage = document.body.appendChild(document.createElement('main'));
let frame: Frame | undefined;

window.addEventListener('message', (event) => frame?.receive(event));
listen((update: TabUpdate) => {
  if (update.type === 'state') render(<Bar state={update.state} tell={tell} />, header);
  else if (update.type === 'run') frame = new Frame(stage, update.html, tell);
  else frame?.send(update.json);
});

tell({ type: 'ready', look: readLook(stage) });
guardKeyboard(header);
watchLook(stage, () => tell({ type: 'look', look: readLook(stage) }));
