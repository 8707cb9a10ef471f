// Reads the layout and the TypeScript type of a kernel's job off the AssemblyScript compiler.

const ARRAY_TYPES = {
  f64: "Float64Array",
  f32: "Float32Array",
  i32: "Int32Array",
  u32: "Uint32Array",
  u16: "Uint16Array",
  u8: "Uint8Array",
};
export const SCALAR_TYPES = { f64: "number", f32: "number", i32: "number", u32: "number", bool: "boolean" };

/** The memory layout and the TypeScript type of an `@unmanaged` class. */
function describeStruct(struct) {
  const fields = [...struct.members.values()]
    .map((member) => member.instance)
    .filter((property) => property?.isField)
    .map((field) => ({
      name: field.name,
      offset: field.memoryOffset,
      bytes: field.type.byteSize,
      ...describeField(struct, field),
    }));
  checkOffsets(struct, fields);
  return {
    layout: Object.fromEntries(fields.map(({ name, layout }) => [name, layout])),
    type: `{ ${fields.map(({ name, type }) => `readonly ${name}: ${type}`).join("; ")} }`,
  };
}

/** The host works the offsets out, which saves downloading them. */
function checkOffsets(struct, fields) {
  let end = 0;
  for (const { name, offset, bytes } of fields) {
    if (offset !== Math.ceil(end / bytes) * bytes)
      throw new Error(`${struct.name}.${name} is not where the host writes it`);
    end = offset + bytes;
  }
}

function describeField(struct, { name, type }) {
  const target = type.getClass();
  if (target && target.prototype.name !== "Pointer") return describeStruct(target);
  const element = String(target ? target.typeArguments[0] : type);
  if (target && element in ARRAY_TYPES) return { layout: "pointer", type: `Pointer<${ARRAY_TYPES[element]}>` };
  if (!target && element in SCALAR_TYPES) return { layout: element, type: SCALAR_TYPES[element] };
  throw new Error(`${struct.name}.${name}: the host cannot pass a field of type ${type}`);
}

export function describeKernel({ name, internalName, signature }) {
  const [job, task] = signature.parameterTypes.map((type) => type.getClass());
  if (!job || signature.parameterTypes.length !== (task?.name === "Task" ? 2 : 1)) {
    throw new Error(`${name}: a kernel takes (job) or (job, task: Task)`);
  }
  return { name, internalName, parallel: Boolean(task), ...describeStruct(job) };
}
