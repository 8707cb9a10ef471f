import type { FormAnswers } from "./questions.js";

export interface Example {
  title: string;
  description: string;
  file: string;
  samples?: string;
  analysis: string;
  answers?: FormAnswers;
}

export const EXAMPLES: Example[] = [
  {
    title: "Chick weights",
    description: "Six feeds, compared by ANOVA and Tukey's method",
    file: "chickwts.csv",
    analysis: "anova",
    answers: { tukey: true },
  },
  {
    title: "US states",
    description: "Arrests in 1973, clustered into a heat map",
    file: "states.csv",
    analysis: "cluster",
    answers: { k: "4" },
  },
  {
    title: "Infertility",
    description: "A case-control study, by logistic regression",
    file: "infert.csv",
    analysis: "glm",
    answers: { family: "binomial", formula: "case ~ spontaneous + induced" },
  },
  {
    title: "Liver disease",
    description: "Survival of 312 patients, by the stage of their disease",
    file: "pbc.csv",
    analysis: "survival",
    answers: { formula: "Surv(years, died) ~ stage" },
  },
  {
    title: "Two drugs",
    description: "A synthetic plate at ten doses, with each drug's EC50",
    file: "plate.csv",
    analysis: "dose",
    answers: { by: "drug" },
  },
  {
    title: "Gene expression",
    description: "2,000 synthetic genes, treated against control",
    file: "expression.csv",
    samples: "samples.csv",
    analysis: "de",
  },
];
