"""Checks that scanpy works on saved studies as they are: python scripts/check-in-scanpy.py results/cells.h5ad ...

It needs scanpy, igraph and a build, and files with clusters and markers. It also has anndata write each file again,
unchanged and changed, to see that the first resumes and the others do not.
"""

import json
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import anndata
import h5py
import matplotlib
import numpy as np
import scanpy as sc

matplotlib.use("Agg")

OPEN = """
import { openCells } from "eigengene/cells";
const found = [];
for (const path of process.argv.slice(1)) {
  const study = await openCells(path);
  found.push([Object.keys(study.results()).length > 0, study.diagnostics.some(({ code }) => code === "record-outdated")]);
  await study.close();
}
console.log(JSON.stringify(found));
"""


def read(path):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        return anndata.read_h5ad(path)


def check_content(path, adata):
    with h5py.File(path) as file:
        assert file["X/data"].compression == "gzip" and file["X/data"].shuffle
    assert adata.obs_names.is_unique and adata.var_names.is_unique
    assert adata.X.has_canonical_format, "a row's indices must rise"
    graph, distances = adata.obsp["connectivities"], adata.obsp["distances"]
    assert graph.has_canonical_format and graph.diagonal().max() == 0 and abs(graph - graph.T).max() < 1e-6
    points = adata.obsm[adata.uns["neighbors"]["params"]["use_rep"]]
    np.testing.assert_allclose(distances[0].data, np.linalg.norm(points[distances[0].indices] - points[0], axis=1), 1e-5)
    np.testing.assert_allclose(adata.obsm["X_pca"].var(axis=0, ddof=1), adata.uns["pca"]["variance"], 1e-5)
    assert (adata.varm["PCs"].any(axis=1) == adata.var["highly_variable"]).all()
    assert sc.get.rank_genes_groups_df(adata, None)["names"].isin(adata.var_names).all()


def check_rewritten(adata):
    added, edited = adata.copy(), adata.copy()
    added.obs["added"] = np.arange(adata.n_obs)
    edited.X.data[0] += 1
    versions = [adata, added, edited, adata[1:].copy(), adata[:, 1:].copy()]
    with tempfile.TemporaryDirectory() as folder:
        paths = [f"{folder}/{number}.h5ad" for number in range(len(versions))]
        for version, path in zip(versions, paths):
            version.write_h5ad(path)
        command = ["node", "--input-type=module", "-e", OPEN, *paths]
        found = json.loads(subprocess.check_output(command, cwd=Path(__file__).parent.parent))
    assert found == 2 * [[True, False]] + 3 * [[False, True]], found


def check_tools(adata):
    groups = adata.uns["rank_genes_groups"]["params"]["groupby"]
    sc.pl.rank_genes_groups(adata, show=False)
    sc.pl.pca_variance_ratio(adata, show=False)
    sc.tl.paga(adata, groups=groups)
    sc.tl.leiden(adata, flavor="igraph", n_iterations=2, key_added="again")
    sc.tl.umap(adata, maxiter=20)
    assert np.isfinite(adata.obsm["X_umap"]).all()
    return f"{adata.obs[groups].nunique()} groups, and {adata.obs['again'].nunique()} clusters by scanpy"


for name in sys.argv[1:]:
    study = read(name)
    check_content(name, study)
    check_rewritten(study)
    print(f"{name}: {study.n_obs} cells, {check_tools(study)}")
