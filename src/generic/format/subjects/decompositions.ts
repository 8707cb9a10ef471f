import type { EigenResult, QrResult, SvdResult } from "../../../linalg/index.js";
import type { Printer, Text } from "../printer.js";

export function formatEigen({ values, vectors }: EigenResult, print: Printer): Text[] {
  return [
    `Eigendecomposition of a symmetric ${vectors.rows} × ${vectors.rows} matrix`,
    print.lines("Eigenvalues:", print.vector(values)),
    print.titled("Eigenvectors:", vectors),
  ];
}

export function formatQr({ q, r }: QrResult, print: Printer): Text[] {
  return [`QR decomposition of a ${q.rows} × ${r.cols} matrix`, print.titled("Q:", q), print.titled("R:", r)];
}

export function formatSvd({ d, u, v }: SvdResult, print: Printer): Text[] {
  return [
    `Singular value decomposition of a ${u.rows} × ${v.rows} matrix`,
    print.lines("Singular values (d):", print.vector(d)),
    print.titled("Left vectors (u):", u),
    print.titled("Right vectors (v):", v),
  ];
}
