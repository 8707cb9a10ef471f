// One entry of the reference, in Markdown. `link(name)` gives a link to the entry of another name.
import { Comment, ReflectionKind } from "typedoc";
import { choicesOf, isValue, LONGEST_TYPE } from "./model.js";

// The compiler spells out the default argument of a typed array's type.
const code = (text) => `\`${String(text).replaceAll("<ArrayBufferLike>", "")}\``;

const textOf = (parts) => Comment.combineDisplayParts(parts).trim();

/** TypeDoc gives an interface without a comment that of its parent, which describes something else. */
function summaryOf({ comment, extendedTypes = [] }) {
  const summary = textOf(comment?.summary);
  return extendedTypes.some(({ reflection }) => textOf(reflection?.comment?.summary) === summary) ? "" : summary;
}

/** Prettier would give each row of a matrix a line of its own, so an example that has one is left as it was written. */
function examplesOf({ comment }) {
  const examples = comment?.getTags("@example").map((tag) => textOf(tag.content).replace(/^```ts/, "```js")) ?? [];
  return examples.map((example) => (example.includes("[[") ? `<!-- prettier-ignore -->\n${example}` : example));
}

function signatureText(name, { parameters = [], type }) {
  // `...extra: []` is there to refuse options, and takes nothing.
  const taken = parameters.filter((parameter) => String(parameter.type) !== "[]");
  const shown = taken.map(({ name, flags, type, defaultValue }) => {
    const isOptional = flags.isOptional || defaultValue !== undefined;
    const typed = String(type).length > 2 * LONGEST_TYPE ? "" : `: ${type}`;
    return `${flags.isRest ? "..." : ""}${name}${isOptional ? "?" : ""}${typed}`;
  });
  // The compiler has resolved `Figure` to what it is in Node.
  const result = /^(plot|combineFigures)/.test(name) ? "Figure" : type;
  return `${name}(${shown.join(", ")}): ${result}`;
}

function item(label, text) {
  return `- ${label}${text && ": "}${text.replace(/\n(?=.)/g, "\n  ")}`;
}

function memberLabel(member, link) {
  // A method that comes from a table is a property whose type is a function.
  const signatures = member.signatures ?? member.type?.declaration?.signatures;
  if (signatures) return [...new Set(signatures.map((one) => code(signatureText(member.name, one))))].join(", ");
  const type = choicesOf(member) ?? member.type ?? member.getSignature?.type;
  const named = (type?.elementType ?? type)?.reflection?.name;
  if (String(type).length > LONGEST_TYPE) return code(member.name);
  return `${code(member.name)} (${link(named, code(type)) ?? code(type)})`;
}

const memberText = (member) => summaryOf(member) || summaryOf(member.signatures?.[0] ?? member.getSignature ?? {});

/** The parent type from which a member is inherited, and then the type that declares it, which may be further up. */
function ownersOf(member) {
  if (!member.inheritedFrom) return [];
  const declared = member.project.getSymbolIdFromReflection(member)?.qualifiedName;
  // A key of an object literal has no type before its name.
  return [member.inheritedFrom.reflection?.parent.name, declared?.split(".").at(-2)];
}

/** What comes from an exported type is described there, and only named here. */
function memberList(members, link) {
  const inherited = new Map();
  const described = [];
  const plain = [];
  for (const member of members) {
    const owner = ownersOf(member).find((name) => link(name));
    if (owner) inherited.set(owner, [...(inherited.get(owner) ?? []), code(member.name)]);
    else if (memberText(member)) described.push(item(memberLabel(member, link), memberText(member)));
    else plain.push(memberLabel(member, link));
  }
  const others = [...inherited].map(([owner, names]) => `- From ${link(owner)}: ${names.join(", ")}`);
  return [...described, ...(plain.length ? [`- ${plain.join(", ")}`] : []), ...others].join("\n");
}

/** The types of a function's options and result, where they do not follow it on the page. */
function elsewhere(signatures, link, following) {
  const links = (types) => {
    const names = types.map((type) => (type?.name === "Promise" ? type.typeArguments[0] : type)?.reflection?.name);
    return [...new Set(names)].flatMap((name) => (following.includes(name) ? [] : (link(name) ?? []))).join(", ");
  };
  const options = links(signatures.map((one) => one.parameters?.find(({ name }) => name === "options")?.type));
  const result = links(signatures.map(({ type }) => type));
  return [options && `Options: ${options}.`, result && `Result: ${result}.`].join(" ").trim();
}

function functionBlocks(name, signatures, link, following) {
  const parameters = signatures.flatMap((one) => one.parameters ?? []).filter(summaryOf);
  const distinct = (texts) => [...new Set(texts)];
  // An overload that takes its whole call as a tuple only narrows the types of another.
  const shown = signatures.length > 1 ? signatures.filter((one) => !one.parameters?.[0]?.flags.isRest) : signatures;
  return [
    shown.map((one) => code(signatureText(name, one))).join("\\\n"),
    ...distinct(signatures.map(summaryOf)),
    distinct(parameters.map((parameter) => item(code(parameter.name), summaryOf(parameter)))).join("\n"),
    elsewhere(signatures, link, following),
    ...distinct(signatures.flatMap(examplesOf)),
  ];
}

function typeBlocks({ type, children = [] }, link) {
  const parts = type?.type === "intersection" ? type.types : [type];
  const members = [...children, ...parts.flatMap((part) => part?.declaration?.children ?? [])];
  // A type that is worked out from others says less than its comment does.
  const isComputed = type?.type === "conditional" || type?.type === "indexedAccess";
  const isShown = type && !isComputed && String(type).length <= 3 * LONGEST_TYPE;
  // What a class has from JavaScript's own, such as `Error`, is external.
  const shown = members.filter((member) => !member.kindOf(ReflectionKind.Constructor) && !member.flags.isExternal);
  return [isShown ? code(type) : "", memberList(shown, link)];
}

/** `following` names the types whose entries come next. */
export function entryOf(declaration, link, following) {
  const { name } = declaration;
  const signatures = declaration.signatures ?? (isValue(declaration) && declaration.type?.declaration?.signatures);
  const body = signatures ? functionBlocks(name, signatures, link, following) : typeBlocks(declaration, link);
  const heading = `${isValue(declaration) ? "###" : "####"} ${name}`;
  return [heading, summaryOf(declaration), ...body, ...examplesOf(declaration)].filter(Boolean).join("\n\n");
}
