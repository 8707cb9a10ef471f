/** A figure in the form that each painter takes, and the pixels that it is to fill. */
export interface Painting {
  /** The painter may change it. */
  svg: Element;
  toPdf: () => Promise<Uint8Array>;
  width: number;
  height: number;
}
