"""The native contestants. Usage: jobs.py JOB FOLDER, with the inputs that run.js has written into the folder."""

import json
import os
import sys
import time
from pathlib import Path

import numpy as np
from scipy import stats
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression

# A job is repeated until this much time is spent. Its first run only warms it up, unless it is a long one.
SECONDS = 0.02 if os.environ.get("BENCH_TRIAL") else 1.5
LONG_RUN_SECONDS = 4

# These compile their loops on first use, so their first run never counts.
COMPILING = {"umap", "cells", "doublets"}


def matmul(a, b):
    return a @ b


def svd(a):
    return np.linalg.svd(a, full_matrices=False).S


def eigen(a):
    return np.linalg.eigh(a).eigenvalues[::-1]


def dist(x):
    return pdist(x)


def hclust(d):
    return linkage(d, "average")[:, 2]


def kmeans(x, start, steps):
    # scikit-learn assigns the rows once more after its last step.
    return KMeans(len(start), init=start, n_init=1, max_iter=steps - 1, tol=0).fit(x).labels_


def glm(x, y):
    fit = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-8).fit(x, y)
    return np.append(fit.intercept_, fit.coef_)


def genes(x, y):
    q, r = np.linalg.qr(x)
    effects = q.T @ y
    df = len(x) - x.shape[1]
    sigma = np.sqrt(((y - q @ effects) ** 2).sum(axis=0) / df)
    return 2 * stats.t.sf(np.abs(effects[-1]) / sigma, df)


def tsne(x, iterations):
    from openTSNE import TSNE

    threads = int(os.environ["OMP_NUM_THREADS"])
    return TSNE(early_exaggeration_iter=250, n_iter=iterations - 250, n_jobs=threads, random_state=0).fit(x)


def umap(x, epochs, min_dist):
    import scanpy as sc

    data = sc.AnnData(obsm={"X_pca": x})
    sc.pp.neighbors(data, n_neighbors=15, use_rep="X_pca")
    sc.tl.umap(data, min_dist=min_dist, maxiter=epochs)
    return data.obsm["X_umap"]


def cells(folder):
    import scanpy as sc

    data = sc.read_10x_mtx(folder)
    sc.pp.filter_cells(data, min_genes=200)
    sc.pp.filter_genes(data, min_cells=3)
    sc.pp.normalize_total(data, target_sum=1e4)
    sc.pp.log1p(data)
    sc.pp.highly_variable_genes(data, n_top_genes=2000)
    sc.pp.pca(data, n_comps=50)
    sc.pp.neighbors(data, n_neighbors=15)
    sc.tl.leiden(data, flavor="igraph", n_iterations=2)
    sc.tl.rank_genes_groups(data, "leiden", method="wilcoxon", tie_correct=True, n_genes=100)
    return data.obs["leiden"].cat.codes


def read_cells(folder):
    import scanpy as sc

    data = sc.read_10x_mtx(folder)
    data.obs["row"] = np.arange(data.n_obs)
    sc.pp.filter_cells(data, min_genes=200)
    sc.pp.filter_genes(data, min_cells=3)
    return {"data": data}


def doublets(data):
    import scanpy as sc

    sc.pp.scrublet(data, random_state=0)
    return np.concatenate([data.obs["row"], data.obs["doublet_score"]])


# What makes a job's inputs from those that it is handed, outside its time.
PREPARATIONS = {"doublets": read_cells}


def measure(job, inputs):
    times = []
    while sum(times[1:]) < SECONDS:
        start = time.perf_counter()
        result = job(**inputs)
        times.append(time.perf_counter() - start)
        if times[0] > LONG_RUN_SECONDS and job.__name__ not in COMPILING:
            break
    return min(times), result


name, folder = sys.argv[1], Path(sys.argv[2])
inputs = {
    key: np.fromfile(folder / key).reshape(value["shape"]) if isinstance(value, dict) else value
    for key, value in json.loads((folder / "inputs.json").read_text()).items()
}
if name in PREPARATIONS:
    inputs = PREPARATIONS[name](**inputs)
seconds, result = measure(globals()[name], inputs)
np.append(seconds, np.asarray(result, dtype=np.float64)).tofile(folder / "result")
