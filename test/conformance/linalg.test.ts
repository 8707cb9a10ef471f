import { conformsToR } from "./suite.js";

conformsToR("linalg");
