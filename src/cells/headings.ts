/** The headings in cells.csv of the results that go by other names in an AnnData file. */
export const CSV_HEADINGS: Record<string, string> = {
  n_genes_by_counts: "genes_detected",
  pct_counts_mt: "percent_mito",
  leiden: "cluster",
  kmeans: "cluster",
};
