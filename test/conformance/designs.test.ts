import { conformsToR } from "./suite.js";

conformsToR("designs");
