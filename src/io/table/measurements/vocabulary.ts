// What programs and people call the rows and columns that are not measurements.

/** A pattern for whole names in any letter case. A space stands for any punctuation or none, as in `percent.mt`. */
function anyOf(...names: string[]): RegExp {
  // With \W instead, V8 takes many times as long to compile a pattern that ignores case.
  const punctuation = "[^a-z0-9]*";
  return new RegExp(`^${punctuation}(?:${names.join("|").replaceAll(" ", punctuation)})${punctuation}$`, "i");
}

/** Columns that hold labels, even where those are numbers. */
export const LABELS =
  /^(class|group|label|cluster|batch|condition|chr|chrom|chromosome|entrez(gene)?([._ ]?id)?|geneid|.+[._ ]id)$/i;

/** "id", "Patient ID", "sample_id", "SampleID", but neither "Uric acid" nor the gene BID. */
export const IDENTIFIER = /(^|[ ._])(id|Id|ID)$|[a-z]I[dD]$/;

export const CHROMOSOME = /^chr(om(osome)?)?$/i;

/** The groups of a design, as MetaboAnalyst and its like have them in a row under the samples' names. */
export const GROUPS = anyOf(
  "(sample )?(class(es)?|groups?|labels?|type)|class label|cluster|batch|condition|treatment|genotype|phenotype",
  "sex|gender|diagnosis|tissue|factor|replicate|time point",
);

/** STAR's, htseq-count's old and new, and featureCounts'. R puts an X before an underscore. */
export const ALIGNER = anyOf(
  "(x|n)? (unmapped|multi mapp(ing|ed)|no features?|not aligned|unaligned|too low aqual|alignment not unique)( reads)?",
  "(n_|x?__)ambiguous|unassigned_[a-z_]+|(un)?assigned reads",
);

/** Plain words, which are an aligner's only beside the ones above or among genes. */
export const ALIGNER_WORD = anyOf("ambiguous|(un)?assigned");

/** "Max" is a gene and "SD" a state, so these are only the words that start a summary. */
export const SUMMARY = anyOf(
  "(grand |sub |row |col(umn)? )?(totals?|sums?|means?)|summe|gesamt|average|median|mittelwert|moyenne",
);

/** What else the sum or the mean of just two may be called. */
export const BOTH = /total|sum|mean|av(g|erage)|gesamt|^(all|both|overall|combined|pooled|merged)/i;

/** What follows those. */
export const SPREAD = anyOf("sd|se|sem|st d?dev|std|standard (deviation|error)|var(iance)?|cv|min|max|n|count");

/** What Seurat, scanpy, scater and the makers of instruments say of each cell or library. */
export const QUALITY = anyOf(
  "(log1p |log10 )?(n|num|total) (umis?|genes?|counts?|features?|reads)( (rna|adt|sct|spatial|by counts|mt|detected))?",
  "(percent|pct|frac(tion)?) (counts )?(mt|mito\\w*|ribo\\w*|rb|hb)|mito (percent|pct|ratio|frac(tion)?)",
  "(genes|features) detected|(umi|gene|read|transcript) counts?|lib(rary)? size|size factors?|sequencing depth",
  "doublet scores?|(s|g2m) score|(umap|t sne) [123]|[xy] centroid|center [xy] (local|global) px|(cell|nucleus) area",
);

/** Where a cell was found or put. */
export const CELL_GROUPS = anyOf("fov|field of view|seurat clusters|leiden|louvain|orig ident|sample tag");

/** What places a peak in a mass spectrum. */
export const PEAK = anyOf(
  "((row|average|precursor) )?(m/z|m\\.z|m_z|ret(ention)? (time|index))( (min|s|sec))?",
  "(row|average|precursor) (mz|rt)( min)?|(mz|rt) (med|max)|mz min",
);

export const LENGTH = anyOf("((gene|transcript|tx|exon(ic)?|feature|sequence|eff(ective)?) )?(length|len)( (bp|kb))?");

/** These describe a gene, a protein or a peak. Of an animal or a trial they are measurements. */
export const DESCRIPTION = anyOf(
  "start|end|stop|strand|width|pos(ition)?|(gene )?(start|end) (bp|pos(ition)?)|(percent )?gc( (content|percent))?",
  "mz|rt( (min|s|sec))?|((neutral|exact|monoisotopic) )?mass|mw|mol(ecular)? weight( kda)?|charge|npeaks",
);

const ORGANISM = "mouse|mice|rat|fish|bird|pig|cow|plant";
const INDIVIDUAL = `${ORGANISM}|animal|subject|patient|participant|donor|individual|specimen|sample|cell`;

/** What is numbered. */
export const NUMBERED = anyOf(
  `(${INDIVIDUAL}|ear|cage|plate|run|row|record|case|scan) (no|nr|num(ber)?|#|id|index|code|tag)`,
  "id|index|(run|injection) order",
);

/** The same, if the numbers are those of individuals: a column "mouse" may also hold a mouse's counts. */
export const INDIVIDUALS = anyOf(INDIVIDUAL, "maus|tier|souris|cage|tag|barcode|code");

/** Where a table has several of these, it says how many of each were seen. */
export const ORGANISMS = anyOf(ORGANISM);

/** What an experiment raises in even steps, perhaps with its unit. */
export const STEPPED =
  /^(time|day|week|month|year|hour|min(ute)?|age|dose|conc(entration)?|temp(erature)?|ph|height|weight|length|depth|distance)s?([^a-z]|$)/i;

/** Beside one of these, "patient" and "mouse" are groups that are compared. */
export const COUNTERPART = anyOf("controls?|healthy|human");

/** A quantity, or a unit after a name. */
export const QUANTITY =
  /^rt$|total|score|conc|level|mass|weight|height|length|area|volume|size|count|cells|time|year|dose|age|price|income|pop|energy|calor|platelet|gluc|chol|sodium|pressure|[(_. ][kmµn]?[gmls]\b/i;

/** Ensembl's ids, and the families of genes that nearly every list has. */
export const GENE =
  /^(ENS[A-Z]*[GT]\d|(FBgn|WBGene|AT\dG)\d|gene|MT[-.]|(RP[LS]|CD|SLC|ZNF)\d|(ACTB|GAPDH|MALAT1|B2M)$)/i;

/** What heads a list of genes or the like. */
export const FEATURES_TITLE =
  /^(gene(?!ra)|ens(gene|embl)|entrez|symbol|transcript|target|feature|protein|peptide|probe|metabolite|compound|peak|mirna)/i;

/** What heads a list whose names are words, of which any may be most of the whole. */
export const WORDS_TITLE = /^(metabolite|compound|lipid|tax(on|a)|species|genus)/i;

/** A word this short may be a symbol too, as Adipoq, ninaE and lpp are. */
export const SHORT_WORD = /^[a-z]{1,7}$/i;

/** Symbols and accessions, as opposed to words: they have a digit, or are short and capitalised. */
export const SYMBOL = /\d|^([Mm][Tt][-.:])?[A-Z][A-Za-z]{0,4}([-.][A-Za-z]+)?$|^[A-Z]{1,7}$/;

/** What has the shape of a symbol, but is a word or several. */
export const PHRASE = /^(other|rest|none|null|NA|reads|umis?|depth|libs?|all|size)s?$|\s|[a-z]{4}.*_|_.*[a-z]{4}/i;

/** Real molecules that can outweigh all the others. */
export const ABUNDANT =
  /^(hb[abg]|alb$|ins\d?$|rn\d|csn\d|ig[hkl])|rna|globin|albumin|insulin|casein|actin|mito|ribo|chloro|rubisco|spike|ercc|gfp|tomato|cherry|vir|glucose|lact(ate|ic)|creatinine|urea/i;

/** What is measured of an individual beside its molecules. */
export const BODY = /mass|weight|height|volume|bmi|age|dose/i;
