const rows = Array.from({ length: 60 }, (_, i) => i);

/** Eight groups `g` of unequal size, with their own slopes in `x`, crossed with four groups `h`. */
export const trial = rows.map((i) => {
  const k = ((i * i + Math.floor(i / 7)) % 8) + 1;
  const block = Math.floor(i / 3) % 4;
  const x = (i * 7) % 11;
  const y = 3 * ((k * 5) % 7) + (1 + ((k * 3) % 5) / 2) * x + 2 * block ** 2 + ((i * i * 13) % 17) / 2;
  return { y, x, g: "abcdefgh"[k - 1], h: "pqrs"[block], w: 1 + (i % 3) };
});
