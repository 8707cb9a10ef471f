import { conformsToR } from "./suite.js";

conformsToR("describe");
