export { type AlternativeOption, alternativeRule, type ConfLevelOption, confLevelRule } from "./common/options.js";
export {
  type Alternative,
  type Interval,
  type TestLabels,
  testResult,
  type TestResult,
  type TestWith,
} from "./common/result.js";
