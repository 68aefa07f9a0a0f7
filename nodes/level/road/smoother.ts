/**
 * Solves weighted least squares on a chain of values, with penalties on its slopes and its bends: a
 * Whittaker smoother. The matrix has five diagonals, so the time is linear.
 */
export class Smoother {
  readonly #diagonal: Float64Array;
  readonly #first: Float64Array;
  readonly #second: Float64Array;

  constructor(count: number) {
    this.#diagonal = new Float64Array(count);
    this.#first = new Float64Array(count);
    this.#second = new Float64Array(count);
  }

  /** Adds `weight · (value[n] − target)²`. The right side gets `weight · target`. */
  hold(n: number, weight: number): void {
    this.#diagonal[n] += weight;
  }

  /** Adds `weight · (value[n + 1] − value[n] − rise)²`. The right side gets `∓ weight · rise`. */
  tie(n: number, weight: number): void {
    this.#diagonal[n] += weight, this.#diagonal[n + 1] += weight, this.#first[n] -= weight;
  }

  /** Adds `weight` times the square of the change in slope at n, between runs of these lengths. */
  stiffen(n: number, weight: number, before: number, after: number): void {
    const a = 1 / before, c = 1 / after, b = -a - c, diagonal = this.#diagonal;
    diagonal[n - 1] += weight * a * a, diagonal[n] += weight * b * b;
    diagonal[n + 1] += weight * c * c;
    this.#first[n - 1] += weight * a * b, this.#first[n] += weight * b * c;
    this.#second[n - 1] += weight * a * c;
  }

  /** Factors the matrix as L·D·Lᵀ, after the last term is added. */
  factor(): this {
    const diagonal = this.#diagonal, first = this.#first, second = this.#second;
    for (let n = 0; n < diagonal.length; n++) {
      const inverse = 1 / diagonal[n], a = first[n], b = second[n];
      diagonal[n] = inverse, first[n] = a * inverse, second[n] = b * inverse;
      if (n + 1 < diagonal.length) diagonal[n + 1] -= a * first[n], first[n + 1] -= b * first[n];
      if (n + 2 < diagonal.length) diagonal[n + 2] -= b * second[n];
    }
    return this;
  }

  /** Turns a right side into the values, in place. */
  solve(values: Float64Array): void {
    const diagonal = this.#diagonal, first = this.#first, second = this.#second;
    for (let n = 0, next = 0, after = 0; n < values.length; n++) {
      const value = values[n] -= next;
      next = after + first[n] * value, after = second[n] * value;
    }
    for (let n = values.length - 1, next = 0, after = 0; n >= 0; n--) {
      const value = values[n] = values[n] * diagonal[n] - first[n] * next - second[n] * after;
      after = next, next = value;
    }
  }
}
