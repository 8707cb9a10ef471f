// Has R write new random cases, and runs them as the stored ones are run.
import { execFileSync } from "node:child_process";
import { conformsToR } from "../suite.js";

for (const name of ["calls", "structures", "models", "contrasts", "outcomes"]) {
  execFileSync("Rscript", [`fresh/${name}.R`], { cwd: "test/conformance", stdio: "inherit" });
  conformsToR(name, "../../build/fresh");
}
