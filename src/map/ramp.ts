// Numbers as colours. These are the shades and limits of the figures (plot/ramp.ts), which get theirs from Observable
// Plot. That is many times the size of the map, so they are written out here, and a test holds the two together.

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

export interface Ramp {
  /** As `#rrggbb`, evenly spaced from `low` to `high`. */
  shades: string[];
  low: number;
  high: number;
}

/** For values from `least` to `most`. It has 0 in its middle if they lie on both sides of that, or do not vary. */
export function rampBetween(least: number, most: number): Ramp {
  const reach = Math.max(-least, most);
  const isCentered = (least < 0 && most > 0) || !(least < most);
  const [low, high] = reach > 0 ? roundOutwards(isCentered ? [-reach, reach] : [least, most]) : [-1, 1];
  const shades = (isCentered ? DIVERGING : VIRIDIS).trim().split(/\s+/);
  return { shades: shades.map((digits) => `#${digits}`), low, high };
}

/** Wider limits may call for a larger step, so they are rounded twice. */
function roundOutwards(limits: number[]): number[] {
  return toSteps(toSteps(limits));
}

function toSteps([low, high]: number[]): number[] {
  const rough = (high - low) / STEPS;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((_, at) => rough / power < Math.sqrt([2, 10, 50][at])) ?? 10);
  // A decimal step is not exact in binary: 0.3 / 0.1 is just under 3.
  const tidy = (value: number): number => Number(value.toPrecision(14));
  const rounded = [Math.floor(tidy(low / step)), Math.ceil(tidy(high / step))].map((steps) => tidy(steps * step));
  return rounded[0] < rounded[1] ? rounded : [low, high];
}
