import { conformsToR } from "./suite.js";

conformsToR("features");
