"""Prints the two approximations in src/distributions/special/normal.ts, and their errors. Needs mpmath."""
from mpmath import chebyfit, cos, erfc, erfinv, exp, linspace, lu_solve, matrix, mp, mpf, pi, polyval, sqrt

mp.dps = 60


def scaled_mills_ratio(t):
    z = 4 * (1 + t) / (1 - t)
    return (z + 4) * sqrt(pi / 2) * exp(z * z / 2) * erfc(z / sqrt(2))


coefficients, error = chebyfit(scaled_mills_ratio, [-1, 1 - mpf(10) ** -18], 25, error=True)
print("MILLS_RATIO", [float(c) for c in coefficients], float(error))

DEGREE = 8
REACH = mpf(3) / 16


def central_quantile(r):
    offset = sqrt(REACH - r)
    return sqrt(2) * erfinv(2 * offset) / offset


# The rational function that interpolates at Chebyshev's nodes, with a denominator whose constant term is 1.
count = 2 * DEGREE + 1
nodes = [REACH * (1 + cos(pi * (i + 0.5) / count)) / 2 for i in range(count)]
powers = range(DEGREE, -1, -1)
rows = [[r**k for k in powers] + [-central_quantile(r) * r**k for k in powers[:-1]] for r in nodes]
solution = list(lu_solve(matrix(rows), [central_quantile(r) for r in nodes]))
numerator, denominator = solution[: DEGREE + 1], solution[DEGREE + 1 :] + [1]
grid = linspace(0, REACH, 200, endpoint=False)
error = max(abs(polyval(numerator, r) / polyval(denominator, r) / central_quantile(r) - 1) for r in grid)
print("CENTRAL_NUMERATOR", [float(c) for c in numerator])
print("CENTRAL_DENOMINATOR", [float(c) for c in denominator], float(error))
