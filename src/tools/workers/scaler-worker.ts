import { parentPort, workerData } from 'node:worker_threads';
import { PhotonImage, resize, SamplingFilter } from '@silvia-odwyer/photon-node';

export interface ScaleJob {
  data: Uint8Array;
  longestSide: number;
  bytes: number;
}

const JPEG_QUALITY = 85;

/** A PNG where that fits, since screenshots of text suffer as JPEG. */
function shrink(image: PhotonImage, longestSide: number, bytes: number): Uint8Array {
  const [width, height] = [image.get_width(), image.get_height()];
  const scaled = (side: number) => Math.max(1, Math.round((side * longestSide) / Math.max(width, height)));
  const small =
    Math.max(width, height) > longestSide
      ? resize(image, scaled(width), scaled(height), SamplingFilter.Triangle)
      : image;
  const png = small.get_bytes();
  if (png.length <= bytes) return png;
  const jpeg = small.get_bytes_jpeg(JPEG_QUALITY);
  return jpeg.length <= bytes ? jpeg : shrink(small, longestSide * 0.7, bytes);
}

const { data, longestSide, bytes } = workerData as ScaleJob;
parentPort!.postMessage(shrink(PhotonImage.new_from_byteslice(data), longestSide, bytes));
