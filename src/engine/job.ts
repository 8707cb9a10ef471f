import type { Layout, Pointer } from "#generated/kernels";

/** Lays a job out at `address` as its AssemblyScript class, with nested classes after it. Returns where it ends. */
export function writeJob(memory: DataView, address: number, layout: Layout, job: object): number {
  let end = address + Math.ceil(layout.bytes / 8) * 8;
  for (const { name, offset, type } of layout.fields) {
    const value = (job as Record<string, unknown>)[name];
    const at = address + offset;
    switch (type) {
      case "pointer":
        memory.setUint32(at, (value as Pointer<unknown>).address, true);
        break;
      case "i32":
      case "u32":
        memory.setInt32(at, value as number, true);
        break;
      case "f64":
        memory.setFloat64(at, value as number, true);
        break;
      case "f32":
        memory.setFloat32(at, value as number, true);
        break;
      case "bool":
        memory.setUint8(at, Number(value));
        break;
      default:
        memory.setUint32(at, end, true);
        end = writeJob(memory, end, type, value as object);
    }
  }
  return end;
}
