import type { PcaTables, PrcompResult } from "../../../explore/index.js";
import type { Printer, Text } from "../printer.js";

export function formatPrcomp(pca: PrcompResult, print: Printer): Text[] {
  const { sdev, rotation, scores, varianceExplained } = pca;
  const size = `${print.count(scores.rows, "observation")} of ${print.count(rotation.rows, "variable")}`;
  let explained = 0;
  return [
    `Principal components: ${size}, ${pca.center ? "centred" : "uncentred"} and ${pca.scale ? "scaled" : "unscaled"}`,
    print.table([
      ["", rotation.colNames ?? []],
      ["Std. deviation", sdev],
      ["Share of variance", varianceExplained],
      ["Cumulative", varianceExplained.map((share) => (explained += share))],
    ]),
    print.titled("Rotation", rotation),
  ];
}

export function formatPcaTables({ coord, cos2, contrib }: PcaTables, print: Printer): Text[] {
  return [
    print.titled("Coordinates", coord),
    print.titled("Squared cosines", cos2),
    print.titled("Contributions (%)", contrib),
  ];
}
