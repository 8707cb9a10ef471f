import { conformsToR } from "./suite.js";

conformsToR("explore");
