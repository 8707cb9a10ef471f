# Writes R's files of test/io/fixtures, with the counts of test/io/tiny.ts. Run it from the root. Needs SeuratObject.
# Seurat 2 and Bioconductor's classes are stand-ins with the same slots.
suppressMessages({library(Matrix); library(SeuratObject)})
path <- function(name) file.path("test/io/fixtures", name)
defaultPrototype <- methods:::.defaultPrototype
s4 <- function(class, ...) do.call(structure, list(defaultPrototype, ..., class = class), quote = TRUE)

cells <- c("c1", "c2", "c\u00e9", "c4")
genes <- c("A", "B", "A-1", "MT-1", "E")
dense <- matrix(c(1, 0, 2, 0, 3, 0, 0, 0, 0, 0, 0, 4, 0, 70000, 0, 5, 0, 0, 0, 6), 5, dimnames = list(genes, cells))
counts <- as(dense, "CsparseMatrix")
antibodies <- as(matrix(1:8, 2, dimnames = list(c("CD3", "CD4"), cells)), "CsparseMatrix")
umap <- matrix(as.numeric(0:7), 4, byrow = TRUE, dimnames = list(cells, c("umap_1", "umap_2")))
columns <- list(
  type = factor(c("B", "T", NA, "B"), c("T", "B")),
  depth = c(0.5, NA, 2, 3),
  passed = c(TRUE, NA, FALSE, TRUE),
  note = c("w", NA, iconv("\u00ff", "UTF-8", "latin1"), "z"),
  rank = 1:4,
  id = as.character(1:4)
)
frame <- data.frame(columns, row.names = cells)

seurat <- function(assay) {
  object <- CreateSeuratObject(assay, meta.data = frame)
  object[["umap"]] <- CreateDimReducObject(umap, assay = "RNA")
  object
}

three <- seurat(CreateAssayObject(counts))
three[["RNA"]]@data <- log1p(counts)
three[["RNA"]]@meta.features$kind <- factor(c("x", "y", "x", "x", "y"))
three[["ADT"]] <- CreateAssayObject(antibodies)
three[["SCT"]] <- CreateAssayObject(2 * counts)
DefaultAssay(three) <- "SCT"
circle <- new.env(parent = baseenv())
circle$self <- circle
code <- compiler::cmpfun(local(function(x, ...) for (i in x) if (i > 1) stop(function(y) y + i), circle))
three@misc <- list(code, sum, y ~ x, 1i, as.raw(1:3), new("externalptr"), asNamespace("stats"), expression(a))
saveRDS(three, path("seurat3.rds"))

# The layers take turns in the cells, and each lacks genes that the other has.
five <- seurat(CreateAssay5Object(counts))
five[["RNA"]] <- split(five[["RNA"]], c("a", "b", "b", "a"))
five[["RNA"]]$counts.a <- counts[c(1, 3, 5), c(1, 4)]
five[["RNA"]]$counts.b <- counts[c(4, 2), c(2, 3)]
stopifnot(all(JoinLayers(five)[["RNA"]]$counts[genes, cells] == counts))
saveRDS(five, path("seurat5.rds"), compress = "xz")

two <- s4(
  "seurat",
  raw.data = data.frame(gone = 9, dense, check.names = FALSE),
  meta.data = frame,
  ident = setNames(factor(c(1, 1, 2, 2)), cells),
  dr = list(umap = s4("dim.reduction", cell.embeddings = umap[4:1, ]))
)
other <- as(2 * counts, "TsparseMatrix")
byGene <- list(rows = as(counts, "RsparseMatrix"))
save(other, two, byGene, file = path("seurat2.rda"), compress = "bzip2", version = 2)

dframe <- function(rows, ..., rownames = NULL) s4("DFrame", rownames = rownames, nrows = rows, listData = list(...))
listed <- function(...) s4("SimpleList", listData = list(...))
proteins <- s4("SummarizedExperiment", assays = s4("SimpleAssays", data = listed(counts = antibodies)), NAMES = c("CD3", "CD4"))
fields <- list2env(list(data = listed(logcounts = log2(dense + 1), counts = `mode<-`(unname(dense), "integer"))), parent = emptyenv())
experiment <- s4(
  "SingleCellExperiment",
  int_colData = dframe(4L, reducedDims = dframe(4L, UMAP = umap), altExps = dframe(4L, ADT = s4("SummarizedExperimentByColumn", se = proteins))),
  rowRanges = s4("CompressedGRangesList", elementMetadata = dframe(5L, ID = paste0("ENSG", 0:4)), partitioning = s4("PartitioningByEnd", NAMES = genes)),
  colData = do.call(dframe, c(4L, columns, batch = s4("Rle", values = c("p", "q"), lengths = c(3L, 1L)), list(rownames = cells))),
  assays = s4("ShallowSimpleListAssays", .xData = fields)
)
saveRDS(experiment, path("experiment.rds"))

# More entries than are read at a time, and more bytes than a block of bzip2. Gene g of cell c has (g + c) %% 3, from 0.
large <- outer(0:499, 0:899, "+") %% 3
dimnames(large) <- list(paste0("g", 1:500), paste0("c", 1:900))
saveRDS(list(dense = large, sparse = as(large, "CsparseMatrix")), path("large.rds"), compress = "xz")
saveRDS(large, path("large-bzip2.rds"), compress = "bzip2")

# What Seurat's Read10X gives for a run with antibodies.
of_type <- function(names) matrix(1:4, 2, dimnames = list(names, c("c1", "c2")))
by_type <- list(`Antibody Capture` = of_type(c("CD3", "CD19")), `Gene Expression` = of_type(c("CD4", "LYZ")))
saveRDS(by_type, path("read10x.rds"))
