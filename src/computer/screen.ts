import { once } from 'node:events';
import { ToolError } from '../tools/tool';
import type { ScreenJob } from '../tools/workers/screen-worker';
import type { Workers } from '../tools/workers/workers';
import type { Display, Point } from './display';

/** Every model takes an image of this size as it is. If one were scaled again, Claude's clicks would miss. */
const LARGEST = { side: 1_568, pixels: 1_150_000 };

/** A display as Claude sees it: scaled down to a screenshot's size, which all its coordinates refer to. */
export class Screen {
  readonly #size: Point;

  constructor(
    private readonly display: Display,
    private readonly realSize: Point,
    private readonly workers: Workers,
  ) {
    const [width, height] = realSize;
    const fits = [1, LARGEST.side / Math.max(width, height), Math.sqrt(LARGEST.pixels / (width * height))];
    this.#size = scaled(realSize, Math.min(...fits));
  }

  /** Where a point of a screenshot is on the display. */
  locate(point: Point): Point {
    if (point.some((at, axis) => at < 0 || at >= this.#size[axis]!)) throw this.#outside(point);
    return convert(point, this.#size, this.realSize);
  }

  async pointer(): Promise<Point> {
    return convert(await this.display.pointer(), this.realSize, this.#size);
  }

  /** A PNG of a region, as large as a screenshot may be. */
  async picture(region = [0, 0, ...this.#size]): Promise<Uint8Array> {
    const [from, to] = [region.slice(0, 2), region.slice(2)] as [Point, Point];
    if (to.some((at, axis) => at <= from[axis]! || at > this.#size[axis]!)) throw this.#outside(region);
    const [[left, top], [right, bottom]] = [this.locate(from), convert(to, this.#size, this.realSize)];
    const extent: Point = [to[0] - from[0], to[1] - from[1]];
    const job: ScreenJob = {
      dump: await this.display.dump(),
      area: { left, top, width: right - left, height: bottom - top },
      size: scaled(extent, Math.min(this.#size[0] / extent[0], this.#size[1] / extent[1])),
    };
    const [png] = (await once(this.workers.start('screen', job), 'message')) as [Uint8Array];
    return png;
  }

  #outside(numbers: number[]): ToolError {
    return new ToolError(`(${numbers.join(', ')}) is not on the screen, which is ${this.#size.join(' by ')}.`);
  }
}

const scaled = (size: Point, factor: number) => size.map((side) => Math.max(1, Math.floor(side * factor))) as Point;

const convert = (point: Point, from: Point, to: Point) =>
  point.map((at, axis) => Math.round((at * to[axis]!) / from[axis]!)) as Point;
