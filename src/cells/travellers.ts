// A traveller is work that can be sent to another process, which finds it here by the same name. Any other runs where it is asked for.
import { REGRESSION } from "./components/adjust.js";
import { COVARIANCE, SCATTER_PRODUCT, SCORES } from "./components/passes.js";
import { SCORE_DOUBLETS } from "./doublets/score.js";
import { COUNTS } from "./doublets/space.js";
import { RANKS, SAMPLE_RANKS } from "./markers/rank.js";
import { MOMENTS, SAMPLE_MOMENTS } from "./passes/moments.js";
import { GROUP_SUMS, SAMPLE_SUMS } from "./passes/sums.js";
import { SURVEY } from "./passes/survey.js";
import { DISTANCES } from "./quality/empty.js";
import { SCREEN } from "./quality/screen.js";
import { REGIONS } from "./sketch/choose.js";
import { PLACES } from "./sketch/project.js";
import { MEASURE } from "./steps/quality.js";
import { CAPPED_MOMENTS } from "./variable/vst.js";

export const TRAVELLERS: Record<string, object> = {
  CAPPED_MOMENTS,
  COUNTS,
  COVARIANCE,
  DISTANCES,
  GROUP_SUMS,
  MEASURE,
  MOMENTS,
  PLACES,
  RANKS,
  REGIONS,
  REGRESSION,
  SAMPLE_MOMENTS,
  SAMPLE_RANKS,
  SAMPLE_SUMS,
  SCATTER_PRODUCT,
  SCORES,
  SCORE_DOUBLETS,
  SCREEN,
  SURVEY,
};
