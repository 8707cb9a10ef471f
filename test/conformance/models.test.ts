import { conformsToR } from "./suite.js";

conformsToR("models");
