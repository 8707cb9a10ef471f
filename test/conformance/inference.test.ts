import { conformsToR } from "./suite.js";

conformsToR("inference");
