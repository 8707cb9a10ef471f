// The parts of PDFKit and its converter that are used here. The published types describe an older PDFKit.
declare module "pdfkit" {
  interface Options {
    /** In points. */
    size: [number, number];
    margin: number;
    /** With `null`, no standard font is loaded. */
    font: null;
    pdfVersion: string;
    info: Record<string, string>;
  }
  export default class PDFDocument {
    constructor(options: Options);
    registerFont(name: string, file: Uint8Array): this;
    end(): void;
  }
}

declare module "pdfkit/output" {
  import type PDFDocument from "pdfkit";
  export function toBytes(pdf: PDFDocument): Promise<Uint8Array<ArrayBuffer>>;
}

declare module "svg-to-pdfkit" {
  import type PDFDocument from "pdfkit";
  interface Options {
    assumePt: boolean;
    fontCallback: (family: string, isBold: boolean, isItalic: boolean) => string;
    imageCallback: (address: string) => string;
    warningCallback: (warning: string) => void;
  }
  export default function drawSvg(pdf: PDFDocument, svg: string, x: number, y: number, options: Options): void;
}
