import type { BootstrapResult, McmcResult, Posterior } from "../../../inference/index.js";
import type { Printer, Text } from "../printer.js";

export function formatBootstrap(result: BootstrapResult, print: Printer): Text[] {
  const { method, replicates, n, confLevel, confInt } = result;
  return [
    `Bootstrap of ${print.count(n, "observation")}, with ${print.count(replicates.length, "replicate")}`,
    print.records([result], { estimate: "Estimate", bias: "Bias", stdError: "Std. error" }),
    print.lines(
      `${print.percent(confLevel)} ${method === "bca" ? "BCa" : method} interval: ${print.interval(confInt)}`,
      print.omitted(result.omitted),
    ),
  ];
}

export function formatPosterior(result: Posterior, print: Printer): Text[] {
  const { mean, sd, level, credibleInterval } = result;
  return [
    posteriorTitle(result, print),
    print.lines(
      print.equations({ mean, sd }),
      `${print.percent(level)} credible interval: ${print.interval(credibleInterval)}`,
      print.omitted(result.omitted),
    ),
  ];
}

function posteriorTitle(result: Posterior, print: Printer): string {
  switch (result.family) {
    case "normal":
      return `Normal posterior of a mean, after ${print.count(result.n, "observation")}`;
    case "beta": {
      const { shape1, shape2, n } = result;
      return `Beta posterior of a probability, after ${print.count(n, "trial")}: ${print.equations({ shape1, shape2 })}`;
    }
    case "gamma": {
      const { shape, rate, n } = result;
      return `Gamma posterior of a Poisson mean, after ${print.count(n, "count")}: ${print.equations({ shape, rate })}`;
    }
  }
}

export function formatMcmc(result: McmcResult, print: Printer): Text[] {
  const { draws, chains, warmup, mean, level, credibleInterval } = result;
  return [
    `MCMC: ${print.count(chains, "chain")} of ${print.count(draws.rows / chains, "draw")}, each after ${print.count(warmup, "warm-up draw")}`,
    print.table([
      ["Parameter", draws.colNames ?? Array.from(mean, (_, index) => `[${index}]`)],
      ["Mean", mean],
      ["SD", result.sd],
      [print.percent((1 - level) / 2), credibleInterval.map(([lower]) => lower)],
      [print.percent((1 + level) / 2), credibleInterval.map(([, upper]) => upper)],
      ["R-hat", result.rHat.map((value) => Number(value.toFixed(3)))],
      ["Bulk ESS", result.effectiveSize.map(Math.round)],
      ["Tail ESS", result.tailEffectiveSize.map(Math.round)],
    ]),
  ];
}
