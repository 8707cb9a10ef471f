import { labels, normal, series, uniform } from "../growth/inputs.js";
import * as e from "../library.js";

/** Each has a d, a p, a q and an r function. A third entry names a further member of the family. */
const FAMILIES = [
  ["norm", { mean: 10, sd: 2 }],
  ["lnorm", { meanlog: 1, sdlog: 0.5 }],
  ["t", { df: 12 }],
  ["t", { df: 500 }, "large"],
  ["t", { df: 12, ncp: 2 }, "noncentral"],
  ["chisq", { df: 5 }],
  ["chisq", { df: 5, ncp: 8 }, "noncentral"],
  ["f", { df1: 4, df2: 30 }],
  ["f", { df1: 4, df2: 30, ncp: 8 }, "noncentral"],
  ["beta", { shape1: 2.5, shape2: 7 }],
  ["gamma", { shape: 3.5, rate: 2 }],
  ["gamma", { shape: 0.4 }, "small"],
  ["exp", { rate: 2 }],
  ["unif", { min: 1, max: 3 }],
  ["logis", { location: 1, scale: 2 }],
  ["cauchy", { location: 1, scale: 2 }],
  ["weibull", { shape: 1.5, scale: 2 }],
  ["binom", { size: 20, prob: 0.3 }],
  ["binom", { size: 5000, prob: 0.4 }, "large"],
  ["pois", { lambda: 4 }],
  ["pois", { lambda: 300 }, "large"],
  ["nbinom", { size: 2.5, mu: 40 }],
  ["geom", { prob: 0.2 }],
  ["hyper", { m: 30, n: 70, k: 20 }],
  ["hyper", { m: 2000, n: 18_000, k: 1000 }, "large"],
];

const inR = (parameters) => Object.entries(parameters).map(([name, value]) => `${name} = ${value}`);

/** The small size is one number, as in a loop. */
const valueOrVector = (values) => (values.length === 1 ? values[0] : values);
const chances = (n) => ({ x: valueOrVector(uniform(n)) });

/** The draws are not R's, so the two are compared by the mean of their distribution function. */
function samplerCase(name, family, parameters) {
  const options = { ...parameters, rng: e.createRng(1) };
  const [draw, cdf] = [e[`r${family}`], e[`p${family}`]];
  const agreement = {
    key: (draws) => 1 + e.mean(cdf(draws.subarray(0, 5000), parameters)),
    rKey: `1 + mean(p${family}(head(result, 5000), ${inR(parameters)}))`,
    tolerance: (n) => 1.5 / Math.sqrt(Math.min(n, 5000)),
  };
  const ours = ({ count }) => draw(count, options);
  return [name, [10, 100_000], (count) => ({ count }), ours, `r${family}(count, ${inR(parameters)})`, agreement];
}

function casesOf([family, parameters, member]) {
  const nameOf = (letter) => `${letter}${family}${member ? `/${member}` : ""}`;
  const values = (n) => ({ x: valueOrVector(e[`r${family}`](n, { ...parameters, rng: e.createRng(2) })) });
  const caseOf = (letter, large, inputs) => {
    const method = e[letter + family];
    const sizes = [1, parameters.ncp ? large / 50 : large];
    return [
      nameOf(letter),
      sizes,
      inputs,
      ({ x }) => method(x, parameters),
      `${letter}${family}(x, ${inR(parameters)})`,
    ];
  };
  const functions = [caseOf("d", 100_000, values), caseOf("p", 50_000, values), caseOf("q", 10_000, chances)];
  return [...functions, samplerCase(nameOf("r"), family, parameters)];
}

const rng = e.createRng(1);
const TUKEY = { nmeans: 5, df: 20 };
const ranges = (n) => ({ x: valueOrVector(uniform(n).map((u) => 6 * u)) });
const weighted = (n) => ({ x: uniform(n, 2), prob: uniform(n) });
const shares = (n) => ({ x: series(n, (i) => i % 5), prob: uniform(n) });
const BY_MEAN = { key: (draws) => 1 + e.mean(draws), rKey: "1 + mean(result)", tolerance: (n) => 2 / Math.sqrt(n) };
const BY_LENGTH = { key: (draws) => draws.length, rKey: "length(result)" };

// prettier-ignore
export const CASES = [
  ...FAMILIES.flatMap(casesOf),
  ["ptukey", [1, 200], ranges, ({ x }) => e.ptukey(x, TUKEY), `ptukey(x, ${inR(TUKEY)})`],
  ["qtukey", [1, 20], chances, ({ x }) => e.qtukey(x, TUKEY), `qtukey(x, ${inR(TUKEY)})`, { tolerance: 1e-4 }],
  ["dmultinom", [4, 50_000], shares, ({ x, prob }) => e.dmultinom(x, { prob, log: true }), "dmultinom(x, prob = prob, log = TRUE)"],
  ["rmultinom", [1, 20_000], (n) => ({ n, prob: uniform(6) }), ({ n, prob }) => e.rmultinom(n, { size: 100, prob, rng }), "rmultinom(n, 100, prob)"],
  ["sample", [10, 500_000], (n) => ({ x: normal(n) }), ({ x }) => e.sample(x, { rng }), "sample(x)"],
  ["sample/few", [100, 1e6], (n) => ({ x: labels(n, n) }), ({ x }) => e.sample(x, { size: 10, rng }), "sample(x, 10)", BY_LENGTH],
  ["sample/replace", [10, 500_000], weighted, ({ x }) => e.sample(x, { replace: true, rng }), "sample(x, replace = TRUE)", BY_MEAN],
  ["sample/weights", [10, 200_000], weighted, ({ x, prob }) => e.sample(x, { replace: true, prob, rng }), "sample(x, replace = TRUE, prob = prob)", BY_MEAN],
  ["sample/weighted-order", [10, 5000], weighted, ({ x, prob }) => e.sample(x, { prob, rng }), "sample(x, prob = prob)"],
  ["createRng", [1, 1000], (n) => ({ n }), ({ n }) => e.runif(n, { rng: e.createRng(7) }), "set.seed(7); runif(n)"],
];

export const UNRACED = { "base R lacks the family": ["dgumbel", "pgumbel", "qgumbel", "rgumbel"] };
