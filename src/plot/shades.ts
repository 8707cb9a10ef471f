// Numbers as colours, for the figures and the interactive map. It imports nothing, since the map must stay small.

/** By van der Walt and Smith, CC0. */
const VIRIDIS = `
  440154 46075a 470d60 471365 48186a 481d6f 482374 482878 472d7b 46327e 453781 443b84 424086
  404588 3e4989 3d4e8a 3b528b 39568c 375b8d 355f8d 33638d 31678e 2f6b8e 2e6f8e 2c728e 2a768e
  297a8e 277e8e 26828e 25858e 23898e 228d8d 21918c 1f948c 1f988b 1e9c89 1fa088 20a386 22a785
  25ab82 28ae80 2db27d 32b67a 38b977 3fbc73 46c06f 4ec36b 56c667 5ec962 67cc5c 70cf57 7ad151
  84d44b 8ed645 98d83e a2da37 addc30 b8de29 c2df23 cde11d d8e219 e2e418 ece51b f6e620 fde725`;

/** From blue through white to red, after Cynthia Brewer's RdBu. */
const DIVERGING = `
  053061 09386d 0e4178 124983 17518e 1b5997 2061a0 2569a8 2a71ae 3078b4 367fb8 3c87bd 448ec1
  4c95c4 569dc8 60a4cc 6bacd0 76b3d4 82bad8 8dc1dc 98c7df a3cde2 add2e5 b6d7e8 bfdceb c8e0ed
  d0e4ef d7e8f1 deebf2 e4edf2 e9eff2 eef0f0 f2efee f5eeea f7ece5 f9e8df fae4d8 fadfd0 fbd9c7
  fad3be faccb4 f9c4aa f7bca0 f5b396 f3aa8c f0a183 ec977a e98d71 e48268 e07760 db6d59 d66252
  d1574b cb4c45 c6413f bf373a b82d35 b12531 a81d2d 9e172a 941127 890c25 7e0823 730421 67001f`;

/** The limits are multiples of a step that cuts the range into about this many parts. */
const STEPS = 20;

/** As many as the eye tells apart. An odd number, so that 0 has a shade of its own. */
export const SHADES = 65;

export type Limits = [low: number, high: number];

/** As `#rrggbb`, evenly spaced between the limits: from blue through white to red around 0, and otherwise viridis. */
export function usualShades([low, high]: Limits): string[] {
  const table = low === -high ? DIVERGING : VIRIDIS;
  return table
    .trim()
    .split(/\s+/)
    .map((digits) => `#${digits}`);
}

/** A value's place among the shades. One beyond the limits takes the nearer end. */
export function shadeOf(value: number, limits: Limits): number {
  // The difference of two halves cannot overflow.
  const share = (value / 2 - limits[0] / 2) / (limits[1] / 2 - limits[0] / 2);
  return Math.round((SHADES - 1) * Math.max(0, Math.min(1, share)));
}

/** Round numbers around the values, as far below 0 as above it if they lie on both sides or do not vary. */
export function roundLimits(least: number, most: number): Limits {
  const reach = Math.max(-least, most);
  if (reach <= 0) return [-1, 1];
  const isCentered = (least < 0 && most > 0) || least === most;
  // Wider limits may call for a larger step, so they are rounded twice.
  return toSteps(toSteps(isCentered ? [-reach, reach] : [least, most]));
}

function toSteps([low, high]: Limits): Limits {
  const rough = (high - low) / STEPS;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((_, at) => rough / power < Math.sqrt([2, 10, 50][at])) ?? 10);
  // A decimal step is not exact in binary: 0.3 / 0.1 is just under 3.
  const tidy = (value: number): number => Number(value.toPrecision(14));
  const start = tidy(step * Math.floor(tidy(low / step)));
  const end = tidy(step * Math.ceil(tidy(high / step)));
  return start < end && Number.isFinite(end - start) ? [start, end] : [low, high];
}
