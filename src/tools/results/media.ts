import { once } from 'node:events';
import type { ScaleJob } from '../workers/scaler-worker';
import type { Workers } from '../workers/workers';

/** The API's limit once a request has over 20 images, and a size at which a context full of them still fits a request. */
const SENT = { longestSide: 2_000, bytes: 1_000_000 };
const TAKEN = { pixels: 40_000_000, bytes: 20_000_000 };
const IMAGE_TYPES: Record<string, string> = {
  png: 'image/png',
  jpg: 'image/jpeg',
  gif: 'image/gif',
  webp: 'image/webp',
};

/** Bytes that the API will take, or why there are none. */
export type Media = { data: Uint8Array; mediaType: string } | { problem: string };

export function acceptDocument(data: Uint8Array): Media {
  if (Buffer.from(data.subarray(0, 5)).toString() !== '%PDF-') return { problem: 'it is not a PDF' };
  return data.length <= TAKEN.bytes ? { data, mediaType: 'application/pdf' } : { problem: 'it is over 20 MB' };
}

/** The type is read from the bytes, whatever they were labelled. */
export async function acceptImage(data: Uint8Array, workers: Workers): Promise<Media> {
  const { imageMeta } = await import('image-meta');
  try {
    const { type = '', width, height } = imageMeta(data);
    const mediaType = IMAGE_TYPES[type];
    if (!mediaType || !width || !height) return { problem: 'it is not a PNG, JPEG, GIF or WebP' };
    if (width * height > TAKEN.pixels || data.length > TAKEN.bytes)
      return { problem: 'it is over 40 megapixels or 20 MB' };
    if (Math.max(width, height) <= SENT.longestSide && data.length <= SENT.bytes) return { data, mediaType };
    const [smaller] = (await once(workers.start('scaler', { data, ...SENT } satisfies ScaleJob), 'message')) as [
      Uint8Array,
    ];
    return await acceptImage(smaller, workers);
  } catch {
    return { problem: 'it is empty or damaged' };
  }
}
