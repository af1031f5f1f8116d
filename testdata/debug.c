// Ordinary C whose variables live in values that eqsat replaces: narrow phis, signs and addresses.

void use(long);

unsigned short reverse(unsigned short code, int length, const unsigned *table) {
  unsigned short reversed = 0;
  while (length--) {
    reversed = reversed << 1 | (code & 1);
    code >>= 1;
    use(table[reversed]);
  }
  return reversed;
}

long chain(const unsigned short *next, const unsigned char *window, unsigned short at, int depth) {
  long sum = 0;
  do {
    sum += window[at];
    at = next[at];
  } while (at > 3 && --depth);
  return sum;
}

void filter(short *state, const short *in, int n, int i) {
  for (int k = 0; k < n; k += 1 + state[0]) {
    int first = i + 1, second = i + 2;
    short *near = state + first, *far = state + second;
    int mixed = *near - *far + in[k];
    *near = mixed;
    i = mixed & 15;
  }
}

void rotate(float *out, float x, float y, float sine, float cosine) {
  float minus = -sine;
  float scaled = minus * x;
  float ratio = minus / cosine;
  out[0] = scaled * y;
  out[9] = y - ratio;
  out[19] = -(scaled * ratio);
}

int inverted(const int *p, int n, int limit) {
  int least = ~limit;
  while (n > 0) {
    int value = ~p[n];
    if (value < least)
      use(least = value);
    n -= p[n] & 3;
  }
  return ~least;
}

int arms(int *p, int a, int b, int c) {
  if (c > 3) {
    int product = a * b;
    p[1] = product;
    use(c);
  } else {
    int twin = a * b;
    p[c] = twin - c;
  }
  return 0;
}

void scramble(unsigned *p, int n) {
#pragma clang loop unroll(disable) vectorize(disable)
  for (int i = 0; i < n; i++)
    *p++ ^= 77;
}

void halve(unsigned *p, long n) {
#pragma clang loop unroll(disable) vectorize(disable)
  for (long left = n; left != 0; left -= 4)
    *p++ >>= 1;
}
