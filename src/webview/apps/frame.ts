import type { TabMessage } from '../../protocol/apps';
import { Rate } from '../../protocol/rate';

import { POLITE_FOCUS } from './keyboard';

const LONGEST_MESSAGE = 1_000_000;
const MESSAGES_A_SECOND = 200;

/** No policy covers WebRTC or DNS hints. This stops their plain use, though not an app that sets out to get round it. */
const PRELUDE = `<!doctype html><meta http-equiv="x-dns-prefetch-control" content="off">
<script>delete window.RTCPeerConnection; delete window.webkitRTCPeerConnection; ${POLITE_FOCUS}</script>`;

/** An app in a frame with no origin, which can open no window, start no download and navigate nothing but itself. */
export class Frame {
  readonly #element = document.createElement('iframe');
  readonly #rate = new Rate(MESSAGES_A_SECOND, 1000);

  constructor(
    stage: Element,
    html: string,
    private readonly tell: (message: TabMessage) => void,
  ) {
    this.#element.title = 'App';
    // Without allow-forms a form fires no submit event. The policy stops it from going anywhere.
    this.#element.sandbox.add('allow-scripts', 'allow-forms');
    this.#element.srcdoc = PRELUDE + html;
    stage.replaceChildren(this.#element);
  }

  send(json: string): void {
    this.#element.contentWindow?.postMessage(JSON.parse(json), '*');
  }

  /** The limits are here so that a flood never reaches the extension host, which all extensions share. */
  receive({ source, data }: MessageEvent): void {
    if (!source || source !== this.#element.contentWindow) return;
    if (!this.#rate.admits()) return this.#stop(`over ${MESSAGES_A_SECOND} messages in a second`);
    const json = JSON.stringify(data ?? null);
    if (json.length <= LONGEST_MESSAGE) this.tell({ type: 'relay', json });
    else this.#stop(`a message of over ${LONGEST_MESSAGE.toLocaleString('en-US')} characters`);
  }

  #stop(limit: string): void {
    this.#element.remove();
    this.tell({ type: 'overran', limit });
  }
}
