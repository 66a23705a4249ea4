import { quantile } from "./shared-catalogs.js";

const sampleMs = 400;
const fewestSamples = 3;

/** The median milliseconds of each contender. They take turns, so that a noisy moment falls on all alike. */
export async function race(contenders: (() => unknown)[], forMs = sampleMs): Promise<number[]> {
  const samples = contenders.map((): number[] => []);
  // The first pass warms up and is thrown away.
  for (const share of [0.5, 1]) {
    for (const list of samples) list.length = 0;
    const end = performance.now() + forMs * share * contenders.length;
    for (let round = 0; round < fewestSamples * share || performance.now() < end; round++) {
      for (const [index, work] of contenders.entries()) {
        const start = performance.now();
        await work();
        samples[index]?.push(performance.now() - start);
      }
    }
  }
  return samples.map((list) => quantile(list, 0.5));
}

export const geometricMean = (values: number[]) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

export const shown = (value: number) => (value >= 100 ? value.toFixed(0) : value.toPrecision(value >= 1 ? 3 : 2));
