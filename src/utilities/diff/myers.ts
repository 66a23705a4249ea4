/** After this many edits from each end, a good split is taken in place of the best. */
const patience = 4096;
const unreached = 0x7fffffff;

/** The part of the edit graph between two corners. A diagonal is `x - y`. */
type Box = [xStart: number, xEnd: number, yStart: number, yEnd: number];

/** `exact` says of each half whether its shortest edit is known to be cheap to find. */
type Split = [x: number, y: number, exactBefore: boolean, exactAfter: boolean];

/**
 * Myers' linear-space search for the shortest edit. The `diff` package searches from one end only,
 * so among equally short edits it often picks another than GNU diff does.
 */
export class EditSearch {
  /** 1 for each item that is not common to both. */
  readonly removed: Uint8Array;
  readonly added: Uint8Array;
  private readonly a: Int32Array;
  private readonly b: Int32Array;
  /** The furthest `x` reached on each diagonal from either end. `zero` is the index of diagonal 0. */
  private readonly forward: Int32Array;
  private readonly backward: Int32Array;
  private readonly zero: number;

  constructor(a: Int32Array, b: Int32Array, minimal: boolean) {
    this.a = a;
    this.b = b;
    this.removed = new Uint8Array(a.length);
    this.added = new Uint8Array(b.length);
    this.forward = new Int32Array(a.length + b.length + 3);
    this.backward = new Int32Array(a.length + b.length + 3);
    this.zero = b.length + 1;
    const pending: [Box, exact: boolean][] = [[[0, a.length, 0, b.length], minimal]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const box = this.trim(next[0]);
      const [xStart, xEnd, yStart, yEnd] = box;
      if (xStart === xEnd || yStart === yEnd) {
        this.removed.fill(1, xStart, xEnd);
        this.added.fill(1, yStart, yEnd);
        continue;
      }
      const [x, y, exactBefore, exactAfter] = this.split(box, next[1]);
      pending.push([[x, xEnd, y, yEnd], exactAfter], [[xStart, x, yStart, y], exactBefore]);
    }
  }

  private trim([xStart, xEnd, yStart, yEnd]: Box): Box {
    const { a, b } = this;
    let head = 0;
    let tail = 0;
    const room = Math.min(xEnd - xStart, yEnd - yStart);
    while (head < room && a[xStart + head] === b[yStart + head]) head++;
    while (head + tail < room && a[xEnd - 1 - tail] === b[yEnd - 1 - tail]) tail++;
    return [xStart + head, xEnd - tail, yStart + head, yEnd - tail];
  }

  /** Searches from both corners until the paths meet. Diagonals here have `zero` added. */
  private split(box: Box, exact: boolean): Split {
    const { a, b, forward, backward, zero } = this;
    const [xStart, xEnd, yStart, yEnd] = box;
    const bounds: Band = { low: xStart - yEnd + zero, high: xEnd - yStart + zero };
    const ahead: Band = { low: xStart - yStart + zero, high: xStart - yStart + zero };
    const behind: Band = { low: xEnd - yEnd + zero, high: xEnd - yEnd + zero };
    const meetsGoingForward = (ahead.low - behind.low) % 2 !== 0;
    forward[ahead.low] = xStart;
    backward[behind.low] = xEnd;
    for (let edits = 1; exact || edits <= patience; edits++) {
      widen(ahead, bounds, forward, -1);
      for (let k = ahead.high; k >= ahead.low; k -= 2) {
        let x = Math.max((forward[k - 1] as number) + 1, forward[k + 1] as number);
        const shift = zero - k;
        while (x < xEnd && x + shift < yEnd && a[x] === b[x + shift]) x++;
        forward[k] = x;
        if (meetsGoingForward && holds(behind, k) && (backward[k] as number) <= x) return [x, x + shift, true, true];
      }
      widen(behind, bounds, backward, unreached);
      for (let k = behind.high; k >= behind.low; k -= 2) {
        let x = Math.min(backward[k - 1] as number, (backward[k + 1] as number) - 1);
        const shift = zero - k;
        while (x > xStart && x + shift > yStart && a[x - 1] === b[x + shift - 1]) x--;
        backward[k] = x;
        if (!meetsGoingForward && holds(ahead, k) && x <= (forward[k] as number)) return [x, x + shift, true, true];
      }
    }
    return this.furthest(box, ahead, behind);
  }

  /** The end of the path that has come furthest from its corner. */
  private furthest([xStart, xEnd, yStart, yEnd]: Box, ahead: Band, behind: Band): Split {
    let best: Split = [xStart, yStart, false, false];
    let record = -1;
    const consider = (split: Split, progress: number): void => {
      if (progress > record) [best, record] = [split, progress];
    };
    for (let k = behind.high; k >= behind.low; k -= 2) {
      const shift = this.zero - k;
      const x = Math.max(this.backward[k] as number, xStart, yStart - shift);
      consider([x, x + shift, false, true], xEnd + yEnd - 2 * x - shift);
    }
    for (let k = ahead.high; k >= ahead.low; k -= 2) {
      const shift = this.zero - k;
      const x = Math.min(this.forward[k] as number, xEnd, yEnd - shift);
      consider([x, x + shift, true, false], 2 * x + shift - xStart - yStart);
    }
    return best;
  }
}

/** The diagonals that a search has reached. */
interface Band {
  low: number;
  high: number;
}

function holds({ low, high }: Band, diagonal: number): boolean {
  return low <= diagonal && diagonal <= high;
}

/** Moves each edge one diagonal outwards, or at a bound inwards, and fences it with a value that never wins. */
function widen(band: Band, bounds: Band, reach: Int32Array, fence: number): void {
  if (band.low > bounds.low) reach[--band.low - 1] = fence;
  else band.low++;
  if (band.high < bounds.high) reach[++band.high + 1] = fence;
  else band.high--;
}
