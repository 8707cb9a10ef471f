/** The address of an array of `Element`, indexed like one. It costs nothing at run time and checks no bounds. */
@unmanaged
@final
export class Pointer<Element> {

  @inline
  get address(): usize {
    return changetype<usize>(this);
  }

  /** The same array, from `index` on. */
  @inline
  from(index: i32): Pointer<Element> {
    return changetype<Pointer<Element>>(this.address + ((<usize>index) << alignof<Element>()));
  }

  /** The same bytes as an array of another type. */
  @inline
  cast<Other>(): Pointer<Other> {
    return changetype<Pointer<Other>>(this);
  }


  @inline
  @operator("[]")
  get(index: i32): Element {
    return load<Element>(this.from(index).address);
  }


  @inline
  @operator("[]=")
  set(index: i32, value: Element): void {
    store<Element>(this.from(index).address, value);
  }

  /** The 16 bytes that start at element `index`. */
  @inline
  vector(index: i32): v128 {
    return v128.load(this.from(index).address);
  }


  @inline
  setVector(index: i32, value: v128): void {
    v128.store(this.from(index).address, value);
  }

  /** Element `index` in every lane. */
  @inline
  splat(index: i32): v128 {
    return v128.load_splat<Element>(this.from(index).address);
  }


  @inline
  clear(count: i32): void {
    memory.fill(this.address, 0, (<usize>count) << alignof<Element>());
  }


  @inline
  copyFrom(source: Pointer<Element>, count: i32): void {
    memory.copy(this.address, source.address, (<usize>count) << alignof<Element>());
  }
}
