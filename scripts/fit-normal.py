"""Prints the approximations in src/distributions/special/normal.ts, and their errors. Needs mpmath."""
from mpmath import chebyfit, cos, erfc, erfinv, exp, linspace, lu_solve, matrix, mp, mpf, pi, polyval, sqrt

mp.dps = 60


def scaled_mills_ratio(t):
    z = 4 * (1 + t) / (1 - t)
    return (z + 4) * sqrt(pi / 2) * exp(z * z / 2) * erfc(z / sqrt(2))


coefficients, error = chebyfit(scaled_mills_ratio, [-1, 1 - mpf(10) ** -18], 25, error=True)
print("MILLS_RATIO", [float(c) for c in coefficients], float(error))

DEGREE = 8


def print_ratio(name, f, reach):
    """The rational function that interpolates f at Chebyshev's nodes from 0 to reach. Its denominator is 1 at 0."""
    count = 2 * DEGREE + 1
    nodes = [reach * (1 + cos(pi * (i + 0.5) / count)) / 2 for i in range(count)]
    powers = range(DEGREE, -1, -1)
    rows = [[r**k for k in powers] + [-f(r) * r**k for k in powers[:-1]] for r in nodes]
    solution = list(lu_solve(matrix(rows), [f(r) for r in nodes]))
    numerator, denominator = solution[: DEGREE + 1], solution[DEGREE + 1 :] + [1]
    grid = linspace(0, reach, 200, endpoint=False)
    error = max(abs(polyval(numerator, r) / polyval(denominator, r) / f(r) - 1) for r in grid)
    print(f"{name}_NUMERATOR", [float(c) for c in numerator])
    print(f"{name}_DENOMINATOR", [float(c) for c in denominator], float(error))


CENTRAL_REACH = mpf(3) / 16
TAIL_START = mpf(13) / 8
TAIL_REACH = mpf(3)


def central_quantile(r):
    offset = sqrt(CENTRAL_REACH - r)
    return sqrt(2) * erfinv(2 * offset) / offset


def tail_quantile(r):
    return sqrt(2) * erfinv(1 - 2 * exp(-((TAIL_START + r) ** 2)))


print_ratio("CENTRAL", central_quantile, CENTRAL_REACH)
print_ratio("TAIL", tail_quantile, TAIL_REACH)
