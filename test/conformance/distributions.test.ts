import { conformsToR } from "./suite.js";

conformsToR("distributions");
