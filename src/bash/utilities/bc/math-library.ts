/**
 * The functions of `bc -l`, in bc. Each shrinks its argument, sums a series with spare digits,
 * and cuts the result to the caller's scale. Constants are single digits, which mean the same in any ibase.
 */
export const mathLibrary = `
define e(x) {
  auto z, h, t, v, i
  z = scale; scale = 0; i = x / 2
  if (x < 0) { if (-x > 3 * z + 3) return 0; scale = z + K; v = 1 / e(-x); scale = z; return v / 1 }
  scale = z + K + i
  for (h = 0; x > 1; h++) x /= 2
  for (t = v = 1 + (i = 0); t; v += t) t = t * x / ++i
  while (h--) v *= v
  scale = z; return v / 1
}
define l(x) {
  auto z, f, q, t, v, i
  if (x <= 0) return (1 - A ^ scale) / 1
  z = scale; scale = z + K + scale(x)
  for (f = 2; 8 * x > 9 || 9 * x < 8; f *= 2) x = sqrt(x)
  v = t = (x - 1) / (x + 1); q = t * t
  for (i = 3; t; i += 2) { t *= q; v += t / i; }
  scale = z; return f * v / 1
}
define a(x) {
  auto z, f, q, t, v, i
  z = scale; scale = z + K
  for (f = 1; Z * x * x > 1; f *= 2) x /= 1 + sqrt(1 + x * x)
  v = t = x; q = -x * x
  for (i = 3; t; i += 2) { t *= q; v += t / i; }
  scale = z; return f * v / 1
}
define s(x) {
  auto z, p, t, v, i
  z = scale; scale = z + K + length(x); p = 8 * a(1)
  scale = 0; x %= p; scale = z + K
  v = t = x
  for (i = 2; t; i += 2) { t = -t * x * x / (i * i + i); v += t; }
  scale = z; return v / 1
}
define c(x) {
  auto z, v
  z = scale; scale = z + K; v = 1 - 2 * s(x / 2) ^ 2
  scale = z; return v / 1
}
define j(n, x) {
  auto z, t, v, i
  z = scale; scale = 0; n /= 1; i = x / 1
  if (n < 0) { n = -n; x = -x; }
  scale = z + K + sqrt(i * i)
  for (t = i = 1; i <= n; i++) t = t * x / (2 * i)
  for (v = t + (i = 0); t; v += t) { i += 1; t = -t * x * x / (4 * i * (i + n)); }
  scale = z; return v / 1
}
`;
