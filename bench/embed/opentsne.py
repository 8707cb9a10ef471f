"""Maps the float64 rows on standard input with openTSNE's defaults, to standard output. The argument is their length."""

import sys

import numpy as np
from openTSNE import TSNE

points = np.frombuffer(sys.stdin.buffer.read()).reshape(-1, int(sys.argv[1])).copy()
sys.stdout.buffer.write(np.asarray(TSNE(n_jobs=2, random_state=0).fit(points), dtype=np.float64).tobytes())
