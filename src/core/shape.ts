// The types of a matrix, apart from its readers, so that errors and progress can speak of one.

export interface Names {
  rowNames?: string[];
  colNames?: string[];
}

export interface Shape extends Names {
  rows: number;
  cols: number;
}

/** A dense matrix. Observations are rows. Its names follow their rows and columns into results. */
export interface Matrix extends Shape {
  /** Row after row, so entry (i, j) is `data[i * cols + j]`. */
  data: Float64Array;
}
