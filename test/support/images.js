import { randomBytes } from 'node:crypto';
import { PhotonImage } from '@silvia-odwyer/photon-node';

/** A plain grey image, or noise, which does not compress. */
export function makeImage(width, height, { noise = false, format = 'png' } = {}) {
  const length = width * height * 4;
  const image = new PhotonImage(noise ? randomBytes(length) : Buffer.alloc(length, 200), width, height);
  const bytes = format === 'png' ? image.get_bytes() : image.get_bytes_jpeg(80);
  image.free();
  return bytes;
}
