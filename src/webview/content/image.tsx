import type { StoredMedia } from '../../protocol/updates';
import { request } from '../extension';
import { useFetched } from '../use-fetched';

/** Its bytes stay in the extension until it is shown. */
export function StoredImage({ image: { blob, mediaType }, alt }: { image: StoredMedia; alt: string }) {
  const base64 = useFetched(() => request('blob', { hash: blob }), [blob]);
  return base64 ? <img src={`data:${mediaType};base64,${base64}`} alt={alt} /> : <span class="muted">{alt}</span>;
}
