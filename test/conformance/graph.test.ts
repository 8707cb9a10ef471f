import { conformsToR } from "./suite.js";

conformsToR("graph");
