// The line that says that something is being fetched, or why that failed.

const line = document.querySelector("#status") as HTMLElement;

function showStatus(text: string, isError = false): void {
  line.textContent = text;
  line.classList.toggle("error", isError);
}

/** Fetches something and then shows it. */
export type Loader = <Value>(load: () => Promise<Value>, show: (value: Value) => void) => Promise<void>;

/**
 * Of one loader's requests only the latest is shown, so a slow answer cannot replace that to a later question. If that
 * fails, `menu` goes back to what is still on the map, from where the reader can choose again.
 */
export function createLoader(menu?: HTMLSelectElement): Loader {
  let shown = menu?.selectedIndex ?? 0;
  let requests = 0;
  return async (load, show) => {
    const request = ++requests;
    showStatus("Loading…");
    try {
      const value = await load();
      if (request !== requests) return;
      showStatus("");
      show(value);
      shown = menu?.selectedIndex ?? 0;
    } catch (error) {
      if (request !== requests) return;
      showStatus((error as Error).message, true);
      if (menu) menu.selectedIndex = shown;
    }
  };
}
