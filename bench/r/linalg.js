import { clouds, columns, counts, normal } from "../growth/inputs.js";
import * as e from "../library.js";

const LONG = [20, 1e6];
const ENTRYWISE = [5, 1000];
const CUBIC = [5, 400];

const square = (n) => ({ a: clouds(n, n), b: { rows: n, cols: n, data: normal(n * n, 3) } });
const tall = (n) => ({ a: clouds(4 * n, n) });
const positive = (n) => ({ a: e.crossprod(clouds(2 * n, n)) });
const mostlyZero = (n) => ({ a: counts(n, n, 0.2), v: normal(n) });
const SPARSE = { prepare: ({ a }) => ({ a: e.sparse(a) }), setup: "a <- Matrix::Matrix(a, sparse = TRUE)" };

// prettier-ignore
export const CASES = [
  ["dot", LONG, (n) => ({ x: normal(n), y: normal(n, 2) }), ({ x, y }) => e.dot(x, y), "sum(x * y)"],
  ["norm", ENTRYWISE, square, ({ a }) => e.norm(a), "norm(a, 'F')"],
  ["add", ENTRYWISE, square, ({ a, b }) => e.add(a, b), "a + b"],
  ["subtract", ENTRYWISE, square, ({ a, b }) => e.subtract(a, b), "a - b"],
  ["multiply", ENTRYWISE, square, ({ a, b }) => e.multiply(a, b), "a * b"],
  ["transpose", ENTRYWISE, square, ({ a }) => e.transpose(a), "t(a)"],
  ["identity", ENTRYWISE, (n) => ({ n }), ({ n }) => e.identity(n), "diag(n)"],
  ["matrix", [10, 100_000], (n) => ({ data: columns(n, 10) }), ({ data }) => e.matrix(data), "as.matrix(data)"],
  ["sparse", ENTRYWISE, mostlyZero, ({ a }) => e.sparse(a).values, "Matrix::Matrix(a, sparse = TRUE)"],
  ["dense", ENTRYWISE, mostlyZero, ({ a }) => e.dense(a), "as.matrix(a)", SPARSE],
  ["matmul", CUBIC, square, ({ a, b }) => e.matmul(a, b), "a %*% b"],
  ["matmul/vector", ENTRYWISE, mostlyZero, ({ a, v }) => e.matmul(a, v), "a %*% v"],
  ["matmul/sparse", ENTRYWISE, mostlyZero, ({ a, v }) => e.matmul(a, v), "a %*% v", SPARSE],
  ["crossprod", CUBIC, tall, ({ a }) => e.crossprod(a), "crossprod(a)"],
  ["solve", CUBIC, square, ({ a }) => e.solve(a), "solve(a)"],
  ["solve/vector", CUBIC, (n) => ({ ...square(n), v: normal(n) }), ({ a, v }) => e.solve(a, v), "solve(a, v)"],
  ["det", [5, 250], square, ({ b }) => e.det(b), "det(b)"],
  ["chol", CUBIC, positive, ({ a }) => e.chol(a), "chol(a)"],
  ["qr", [5, 200], tall, ({ a }) => e.qr(a).r, "parts <- qr(a); qr.Q(parts); qr.R(parts)"],
  ["svd", [5, 200], tall, ({ a }) => e.svd(a).d, "svd(a)$d"],
  ["svd/rank", [20, 400], (n) => ({ a: clouds(4 * n, n, 6) }), ({ a }) => e.svd(a, { rank: 5 }).d, "irlba::irlba(a, 5)$d", { tolerance: 1e-4 }],
  ["eigen", CUBIC, positive, ({ a }) => e.eigen(a).values, "eigen(a, symmetric = TRUE)$values"],
];

export const UNRACED = { "R has no such function": ["angle", "toRows"] };
