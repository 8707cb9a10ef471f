import type { EigenResult, QrResult, SvdResult } from "../../../linalg/index.js";
import type { Printer, Text } from "../printer.js";

export function formatEigen({ values, vectors }: EigenResult, print: Printer): Text[] {
  return [
    `Eigendecomposition of a symmetric ${vectors.rows} × ${vectors.rows} matrix`,
    print.lines("Eigenvalues:", print.vector(values)),
    print.lines("Eigenvectors:", print.matrix(vectors)),
  ];
}

export function formatQr({ q, r }: QrResult, print: Printer): Text[] {
  return [
    `QR decomposition of a ${q.rows} × ${r.cols} matrix`,
    print.lines("Q:", print.matrix(q)),
    print.lines("R:", print.matrix(r)),
  ];
}

export function formatSvd({ d, u, v }: SvdResult, print: Printer): Text[] {
  return [
    `Singular value decomposition of a ${u.rows} × ${v.rows} matrix`,
    print.lines("Singular values (d):", print.vector(d)),
    print.lines("Left vectors (u):", print.matrix(u)),
    print.lines("Right vectors (v):", print.matrix(v)),
  ];
}
