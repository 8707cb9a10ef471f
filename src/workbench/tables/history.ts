// The remedies that were pressed, so that each can be taken back. The message that offered one is gone by then.
import { box, button, fill, hint } from "../ui/element.js";
import type { ControlsFor } from "./advice.js";
import type { Control } from "./remedies.js";

interface Pressed {
  label: string;
  undo(): void;
}

export class RemedyHistory {
  readonly element = box("history");
  private pressed: Pressed[] = [];

  /** The same controls, whose remedies are recorded. As one is pressed, `retrial` gives what must follow its undoing. */
  track(controlsFor: ControlsFor, retrial: () => () => void): ControlsFor {
    const tracked = ({ apply, ...control }: Control): Control => ({
      ...control,
      apply:
        apply &&
        ((value, label) => {
          const restore = apply(value, label);
          const retry = retrial();
          const undo = (): void => {
            restore();
            retry();
          };
          this.show([...this.pressed, { label, undo }]);
          return restore;
        }),
    });
    return (diagnostic) => controlsFor(diagnostic).map(tracked);
  }

  clear(): void {
    this.show([]);
  }

  /** Only the last is on show, since a remedy may build on the one before. */
  private show(pressed: Pressed[]): void {
    this.pressed = pressed;
    const last = pressed.at(-1);
    if (!last) return fill(this.element);
    const undo = (): void => {
      this.show(pressed.slice(0, -1));
      last.undo();
    };
    fill(this.element, hint(`Applied: ${last.label}`), button("Undo", undo));
  }
}
