import { parentPort, workerData } from 'node:worker_threads';
import { PhotonImage, resize, SamplingFilter } from '@silvia-odwyer/photon-node';

/** Turns an area of an X window dump into a PNG of the given size. */
export interface ScreenJob {
  dump: Uint8Array;
  area: { left: number; top: number; width: number; height: number };
  size: [width: number, height: number];
}

/** Where these are among the header's 32-bit numbers. */
const HEADER = { length: 0, byteOrder: 7, bitsPerPixel: 11, bytesPerLine: 12, masks: [14, 15, 16], colours: 19 };
const COLOUR_BYTES = 12;

function pixelsOf(dump: Buffer, { left, top, width, height }: ScreenJob['area']): Uint8Array {
  const header = (index: number) => dump.readUInt32BE(index * 4);
  const [depth, line, masks] = [header(HEADER.bitsPerPixel) / 8, header(HEADER.bytesPerLine), HEADER.masks.map(header)];
  if (depth < 2 || masks.includes(0)) throw new Error('The display needs a colour depth of 16 bits or more.');
  const start = header(HEADER.length) + header(HEADER.colours) * COLOUR_BYTES;
  const read = header(HEADER.byteOrder) === 0 ? dump.readUIntLE.bind(dump) : dump.readUIntBE.bind(dump);
  const rgba = new Uint8ClampedArray(width * height * 4).fill(255);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const pixel = read(start + (top + y) * line + (left + x) * depth, depth);
      for (let i = 0; i < 3; i++) rgba[(y * width + x) * 4 + i] = ((pixel & masks[i]!) / masks[i]!) * 255;
    }
  }
  return new Uint8Array(rgba.buffer);
}

const { dump, area, size } = workerData as ScreenJob;
const pixels = pixelsOf(Buffer.from(dump.buffer, dump.byteOffset, dump.length), area);
const image = new PhotonImage(pixels, area.width, area.height);
const fits = area.width === size[0] && area.height === size[1];
parentPort!.postMessage((fits ? image : resize(image, ...size, SamplingFilter.CatmullRom)).get_bytes());
