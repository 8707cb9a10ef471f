import { WebR } from "webr";

/** Runs `body` with R compiled to WebAssembly. Its inputs are bound first, so that copying them in is not timed. */
export async function withWebR(inputs, body) {
  const webR = new WebR();
  await webR.init();
  try {
    for (const [name, values] of Object.entries(inputs)) {
      await webR.objs.globalEnv.bind(name, await new webR.RDouble(Array.from(values)));
    }
    return await body((code) => webR.evalRRaw(code, "number[]"));
  } finally {
    webR.close();
  }
}
