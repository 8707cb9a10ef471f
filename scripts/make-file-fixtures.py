"""Writes test/io/fixtures with the libraries that users' files come from. Needs anndata, h5py and zarr.

Nearly every file holds the same four cells and five genes, which test/io/tiny.ts repeats.
"""

import gzip
import io
import tempfile
import zipfile
from contextlib import contextmanager
from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas as pd
from scipy import sparse

FOLDER = Path(__file__).parent.parent / "test/io/fixtures"
COUNTS = np.array([[1, 0, 2, 0, 3], [0, 0, 0, 0, 0], [0, 4, 0, 70000, 0], [5, 0, 0, 0, 6]])
CELLS = ["c1", "c2", "cé", "c4"]
NAMES = ["A", "B", "A", "MT-1", "E"]
IDS = [f"ENSG{number}" for number in range(5)]
CODES, LEVELS = np.array([1, 0, -1, 1], "int8"), ["T", "B"]
UMAP = np.arange(8, dtype="float32").reshape(4, 2)


def annotated(x):
    obs = pd.DataFrame(
        {
            "type": pd.Categorical.from_codes(CODES, LEVELS),
            "depth": [0.5, np.nan, 2, 3],
            "doublet": [True, False, False, True],
            "age": pd.array([1, None, 3, 4], "Int64"),
            "passed": pd.array([True, None, False, True], "boolean"),
            "note": pd.array(["w", None, "y", "z"], "string"),
            "id": np.array([1, 2, 3, 2**62 + 1]),
        },
        index=pd.array(CELLS, "string"),
    )
    data = anndata.AnnData(x, obs, pd.DataFrame({"gene_ids": IDS}, index=NAMES))
    data.obsm["X_umap"] = UMAP
    data.obsm["protein"] = pd.DataFrame({"CD3": [1, 2, 3, 4]}, index=data.obs_names)
    data.obsm["sparse"] = sparse.csr_matrix(UMAP)
    return data


def save(name, content):
    (FOLDER / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))


@contextmanager
def hdf5(name, **options):
    buffer = io.BytesIO()
    with h5py.File(buffer, "w", **options) as file:
        yield file
    save(name, buffer.getvalue())


def h5ad(name, data, **options):
    with tempfile.TemporaryDirectory() as folder:
        data.write_h5ad(f"{folder}/{name}", convert_strings_to_categoricals=False, **options)
        save(name, Path(folder, name).read_bytes())


def zarr_zip(version, data):
    anndata.settings.zarr_write_format = version
    with tempfile.TemporaryDirectory() as folder:
        data.write_zarr(f"{folder}/tiny.zarr", chunks=(3, 2), convert_strings_to_categoricals=False)
        # One of the two gets the Zip64 records of a large archive.
        zipfile.ZIP64_LIMIT = 100 if version == 3 else 2**31 - 1
        with zipfile.ZipFile(FOLDER / f"v{version}.zarr.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for path in sorted(Path(folder).rglob("*")):
                if path.is_file():
                    archive.write(path, path.relative_to(folder))


def text(values):
    return np.array([value.encode() for value in values])


def put_compressed(group, matrix):
    for name in ["data", "indices", "indptr"]:
        group.create_dataset(name, data=getattr(matrix, name).astype("int64"), compression="gzip", shuffle=True)


def put_frame(file, name, index, **columns):
    """As anndata 0.7 wrote it."""
    group = file.create_group(name)
    group.attrs.update({"encoding-type": "dataframe", "_index": "_index", "column-order": list(columns)})
    group["_index"] = np.array(index, h5py.string_dtype())
    group.update(columns)
    return group


def write_anndata():
    anndata.settings.allow_write_nullable_strings = True
    h5ad("csr-gzip.h5ad", annotated(sparse.csr_matrix(COUNTS.astype("float32"))), compression="gzip")
    h5ad("csc-lzf.h5ad", annotated(sparse.csc_matrix(COUNTS)), compression="lzf")
    h5ad("dense.h5ad", annotated(COUNTS.astype("float64")))

    layered = annotated(np.log1p(COUNTS))
    layered.layers["counts"] = sparse.csr_matrix(COUNTS)
    layered.layers["spliced"] = sparse.csc_matrix(2 * COUNTS)
    h5ad("layers.h5ad", layered)
    zarr_zip(2, layered)
    zarr_zip(3, layered)

    with_raw = annotated(sparse.csr_matrix(COUNTS))
    with_raw.raw = with_raw.copy()
    with_raw = with_raw[:, :2].copy()
    with_raw.X = with_raw.X / 8
    h5ad("raw.h5ad", with_raw)

    # Long enough for LZF to be worth applying.
    h5ad("long-lzf.h5ad", anndata.AnnData(np.tile(COUNTS, (200, 1))), compression="lzf")

    listed_zeros = sparse.csr_matrix(np.full((64, 64), 7.0))
    listed_zeros.data[:-1] = 0
    h5ad("listed-zeros.h5ad", anndata.AnnData(listed_zeros), compression="gzip")


def write_old_anndata():
    with hdf5("v0.7.h5ad", userblock_size=512) as file:
        file.create_dataset("X", data=COUNTS.astype(">i4"), chunks=(3, 2))
        obs = put_frame(file, "obs", CELLS, type=CODES)
        obs["__categories/type"] = np.array(LEVELS, h5py.string_dtype())
        obs["type"].attrs["categories"] = obs["__categories/type"].ref
        put_frame(file, "var", NAMES, gene_ids=text(IDS))
        file["obsm/X_umap"] = UMAP

    with hdf5("v0.6.h5ad") as file:
        put_compressed(file.create_group("X"), sparse.csr_matrix(COUNTS))
        file["X"].attrs.update({"h5sparse_format": "csr", "h5sparse_shape": COUNTS.shape})
        file["obs"] = np.rec.fromarrays([text(CELLS), CODES], names="index,type")
        file["var"] = np.rec.fromarrays([text(NAMES), text(IDS)], names="index,gene_ids")
        file["obsm"] = np.array([(row,) for row in UMAP], [("X_umap", "float32", (2,))])
        file["uns/type_categories"] = text(LEVELS)


def write_unreadable():
    with hdf5("unreadable.h5ad") as file:
        put_frame(file, "obs", CELLS)
        put_frame(file, "var", NAMES)
        file["X"] = COUNTS
        chunks = {
            "zstd": (32015, b"not decodable"),
            "damaged": ("gzip", b"not deflated"),
            "damagedLzf": ("lzf", b"\xff\xff\xff"),
            "shortLzf": ("lzf", b"\x03four"),
        }
        for name, (compression, chunk) in chunks.items():
            options = {"compression": compression, "allow_unknown_filter": True}
            file.create_dataset(f"layers/{name}", COUNTS.shape, "int32", **options).id.write_direct_chunk((0, 0), chunk)
        layout = h5py.VirtualLayout(COUNTS.shape, "int32")
        layout[:] = h5py.VirtualSource("elsewhere.h5", "X", COUNTS.shape)
        file.create_virtual_dataset("layers/virtual", layout)


def put_tenx(group, counts):
    put_compressed(group, sparse.csr_matrix(counts))
    group.update({"barcodes": text(CELLS), "shape": counts.T.shape})


def write_tenx():
    with hdf5("tenx-v2.h5") as file:
        for genome, factor in [("hg19", 1), ("mm10", 2)]:
            put_tenx(file.create_group(genome), factor * COUNTS)
            file[genome].update({"genes": text(IDS), "gene_names": text(NAMES)})

    with hdf5("tenx-v3.h5") as file:
        put_tenx(file.create_group("matrix"), np.hstack([COUNTS, [[7, 9], [8, 9], [0, 9], [0, 9]]]))
        features = {
            "id": [f"hg19_{id}" for id in IDS] + ["mm10_ENSMUSG1", "CD3"],
            "name": [f"hg19_{name}" for name in NAMES] + ["mm10_Xkr4", "CD3"],
            "feature_type": 6 * ["Gene Expression"] + ["Antibody Capture"],
            "genome": 5 * ["hg19"] + ["mm10", ""],
        }
        file.create_group("matrix/features").update({name: text(values) for name, values in features.items()})


def write_loom():
    with hdf5("tiny.loom") as file:
        file.create_dataset("matrix", data=COUNTS.T.astype("float32"), chunks=(2, 3), compression="gzip")
        file["layers/spliced"] = 2 * COUNTS.T
        file.create_group("row_attrs").update({"Gene": text(NAMES), "Accession": text(IDS)})
        escaped = np.array([name.encode("ascii", "xmlcharrefreplace") for name in CELLS])
        file.create_group("col_attrs").update({"CellID": escaped, "Batch": [[1], [1], [2], [2]], "X_umap": UMAP})


FOLDER.mkdir(exist_ok=True)
write_anndata()
write_old_anndata()
write_unreadable()
write_tenx()
write_loom()
